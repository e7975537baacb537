package kseq.app;

import java.nio.ByteBuffer;
import java.util.Map;
import kseq.core.TensorRunner;
import org.tensorflow.lite.Interpreter;

/** Runs a model through LiteRT's interpreter. */
public final class LiteRtRunner implements TensorRunner {
  private final Interpreter interpreter;

  public LiteRtRunner(ByteBuffer model) {
    // A decoding step is too small to gain from a second thread.
    interpreter = new Interpreter(model, new Interpreter.Options().setNumThreads(1));
  }

  @Override
  public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String name) {
    interpreter.runSignature(inputs, outputs, name);
  }

  @Override
  public void close() {
    interpreter.close();
  }
}
