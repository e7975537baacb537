package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The model's own {@code tokenize} and {@code detokenize} signatures. */
final class Tokenizer {
  private static final int WORDS_A_CALL = 64; // enough to fill it; those that overflow go again

  private final Metadata metadata;
  private final TensorRunner runner;
  private final Map<Integer, Integer> tokenSizes = new HashMap<>();

  Tokenizer(Metadata metadata, TensorRunner runner) {
    this.metadata = metadata;
    this.runner = runner;
  }

  static boolean isIn(Metadata metadata) {
    return metadata.outputs("tokenize").containsKey("ids");
  }

  static int[] withoutPadding(int[] values) {
    return IntStream.of(values).filter(value -> value != 0).toArray();
  }

  /** The ids of as much of {@code text} as fits, padded with zeros, and with no end token. */
  int[] ids(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    int[] bytes = new int[utf8.length];
    Arrays.setAll(bytes, i -> Byte.toUnsignedInt(utf8[i]));
    return call("tokenize", "text", bytes, "ids");
  }

  /** How many bytes each id spells. */
  int[] sizes(int[] ids) {
    return IntStream.of(ids).map(id -> tokenSizes.computeIfAbsent(id, this::size)).toArray();
  }

  /** Each short sentence's tokens, with the end token; or 0 for a blank one. */
  int[] count(List<String> sentences) {
    // No token spans a space, so each distinct word is tokenized once, and many at a time.
    TreeSet<String> distinct = new TreeSet<>();
    sentences.forEach(sentence -> distinct.addAll(Text.words(sentence)));
    Map<String, Integer> counts = countWords(new ArrayList<>(distinct));
    return sentences.stream()
        .map(Text::words)
        .mapToInt(words -> words.isEmpty() ? 0 : 1 + words.stream().mapToInt(counts::get).sum())
        .toArray();
  }

  private Map<String, Integer> countWords(List<String> words) {
    Map<String, Integer> counts = new HashMap<>();
    int lineEnd = ids("\n")[1]; // after the space that starts every text
    while (counts.size() < words.size()) {
      int done = counts.size();
      List<String> some = words.subList(done, Math.min(done + WORDS_A_CALL, words.size()));
      int[] ids = ids(String.join("\n ", some) + "\n");
      for (int start = 0, end = 0; end < ids.length; end++) {
        if (ids[end] == lineEnd) {
          counts.put(words.get(counts.size()), end - start);
          start = end + 1;
        }
      }
      counts.putIfAbsent(some.get(0), ids.length); // a word that fills the signature by itself
    }
    return counts;
  }

  /** The token is spelt twice, because a text loses the space that it starts with. */
  private int size(int id) {
    int[] twice = call("detokenize", "ids", new int[] {id, id}, "translation");
    return (withoutPadding(twice).length + 1) / 2;
  }

  private int[] call(String signature, String input, int[] values, String output) {
    int[] padded = Arrays.copyOf(values, metadata.inputs(signature).get(input));
    int[] result = new int[metadata.outputs(signature).get(output)];
    runner.runSignature(
        Collections.singletonMap(input, IntBuffer.wrap(padded)),
        Collections.singletonMap(output, IntBuffer.wrap(result)),
        signature);
    return result;
  }
}
