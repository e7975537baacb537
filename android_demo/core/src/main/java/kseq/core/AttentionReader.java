package kseq.core;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** A model's attention over a given translation, read from {@code decode_step}. */
final class AttentionReader {
  private static final int START = 1;

  private final Metadata metadata;
  private final TensorRunner runner;
  private final Tokenizer tokenizer;

  AttentionReader(Metadata metadata, TensorRunner runner, Tokenizer tokenizer) {
    this.metadata = metadata;
    this.runner = runner;
    this.tokenizer = tokenizer;
  }

  static boolean isIn(Metadata metadata) {
    return metadata.outputs("decode_step").containsKey("attention");
  }

  /** Feeds {@code target} to the decoder, token by token. */
  Attention read(String source, String target) {
    int[] paddedSource = tokenizer.ids(source);
    int[] sourceIds = Tokenizer.withoutPadding(paddedSource);
    int[] targetIds = Tokenizer.withoutPadding(tokenizer.ids(target));

    Map<String, float[]> tensors = new HashMap<>(); // the memory and the state
    metadata.outputs("encode").forEach((name, size) -> tensors.put(name, new float[size]));
    runner.runSignature(
        Collections.singletonMap("ids", IntBuffer.wrap(paddedSource)), wrap(tensors), "encode");

    // A step's new state overwrites the old, which LiteRT has copied by then.
    Map<String, float[]> stepped = new HashMap<>(tensors);
    stepped.keySet().retainAll(metadata.outputs("decode_step").keySet());
    stepped.put("attention", new float[metadata.outputs("decode_step").get("attention")]);

    float[][] weights = new float[targetIds.length][];
    for (int t = 0; t < targetIds.length; t++) {
      Map<String, Object> inputs = wrap(tensors);
      inputs.put("token", IntBuffer.wrap(new int[] {t == 0 ? START : targetIds[t - 1]}));
      runner.runSignature(inputs, wrap(stepped), "decode_step");
      weights[t] = Arrays.copyOf(stepped.get("attention"), sourceIds.length);
    }
    return new Attention(tokenizer.sizes(sourceIds), tokenizer.sizes(targetIds), weights);
  }

  /** New buffers for each call, which leaves them at their ends. */
  private static Map<String, Object> wrap(Map<String, float[]> tensors) {
    Map<String, Object> buffers = new HashMap<>();
    tensors.forEach((name, values) -> buffers.put(name, FloatBuffer.wrap(values)));
    return buffers;
  }
}
