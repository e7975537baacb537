package kseq.core;

import java.util.ArrayList;
import java.util.List;

/** "Translates" ASCII letters into capitals, and keeps to the real model's length limits. */
public final class FakeRunner implements Runner {
  public final List<String> calls = new ArrayList<>();
  public Runnable duringRun = () -> {};
  public float score = -1;
  public boolean closed;

  @Override
  public void run(Signature signature) {
    calls.add(signature.name);
    duringRun.run();
    int length = 0;
    while (length < signature.text.length && signature.text[length] != 0) {
      length++;
    }
    for (int i = 0; i < signature.translation.length; i++) {
      int code = i < length ? signature.text[i] : 0;
      signature.translation[i] = code < 128 ? Character.toUpperCase(code) : code;
    }
    boolean whole = length < signature.text.length && length <= signature.translation.length;
    signature.score[0] = score;
    signature.finished[0] = whole ? 1 : 0;
  }

  @Override
  public void close() {
    closed = true;
  }
}
