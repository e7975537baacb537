package kseq.app;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import kseq.core.Runner;
import kseq.core.Signature;
import org.tensorflow.lite.Interpreter;

/** Runs a model through LiteRT's interpreter. */
public final class LiteRtRunner implements Runner {
  private final Interpreter interpreter;

  public LiteRtRunner(ByteBuffer model) {
    // A decoding step is too small to gain from a second thread.
    interpreter = new Interpreter(model, new Interpreter.Options().setNumThreads(1));
  }

  @Override
  public void run(Signature signature) {
    Map<String, Object> inputs = Collections.singletonMap("text", signature.text);
    Map<String, Object> outputs = new HashMap<>();
    outputs.put("translation", signature.translation);
    outputs.put("score", signature.score);
    outputs.put("finished", signature.finished);
    interpreter.runSignature(inputs, outputs, signature.name);
  }

  @Override
  public void close() {
    interpreter.close();
  }
}
