package kseq.core;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * A runner for every signature of a model. With a plain {@link Runner}, sentences go one at a time,
 * and markup is placed by position and not by attention.
 */
public interface TensorRunner extends Runner {
  /**
   * As LiteRT's {@code Interpreter.runSignature}. Each tensor is a flat {@link IntBuffer} or {@link
   * FloatBuffer} of its exact size. Outputs that are not named are not wanted.
   */
  void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String name);

  @Override
  default void run(Signature signature) {
    Map<String, Object> outputs = new HashMap<>();
    outputs.put("translation", IntBuffer.wrap(signature.translation));
    outputs.put("score", FloatBuffer.wrap(signature.score));
    outputs.put("finished", IntBuffer.wrap(signature.finished));
    runSignature(
        Collections.singletonMap("text", IntBuffer.wrap(signature.text)), outputs, signature.name);
  }
}
