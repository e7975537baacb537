package kseq.core;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.Test;

public class SearchTest {
  private static final String SIGNATURES =
      String.join(
          ",",
          FakeModel.FULL,
          FakeModel.signature("translate_short", 16, 16),
          FakeModel.signature("translate_4", 8, 8),
          "'translate_batch_4': {'inputs': {'text': {'shape': [2, 8]}},"
              + " 'outputs': {'translation': {'shape': [2, 8]}}}",
          "'translate_batch': {'inputs': {'text': {'shape': [2, 16]}}, 'source_tokens': 10,"
              + " 'outputs': {'translation': {'shape': [2, 16]}}}",
          "'tokenize': {'inputs': {'text': {'shape': [32]}}, 'outputs': {'ids': {'shape': [24]}}}");

  private final Model model = new Model();
  private final Metadata metadata;
  private final Tokenizer tokenizer;

  public SearchTest() throws ModelException {
    String json = "{'format_version': 1, 'signatures': {" + SIGNATURES + "}}";
    metadata = new Metadata(json.replace('\'', '"'));
    tokenizer = new Tokenizer(metadata, model);
  }

  @Test
  public void triesTheSmallestSignatureThatTheBytesFit() {
    assertCalls(asList("ab"), "translate_4");
    assertCalls(asList("abcdefgh"), "translate_short");
    assertCalls(asList("abcdefgh abcdefg"), "translate");
  }

  @Test
  public void batchesLikeWithLikeAndKeepsTheOrder() {
    assertCalls(asList("abcde", "a", "abc def", "bc"), "translate_batch_4", "translate_batch");
  }

  @Test
  public void sendsWhatFillsNoBatchToTheSignatureThatItsTokensFit() {
    assertCalls(asList("a", "abcde", "b"), "translate_batch_4", "translate_short");
  }

  @Test
  public void asksAgainForARowThatABatchDidNotFinish() {
    assertCalls(asList("a", "!"), "translate_batch_4", "translate_4", "translate_short", "translate");
  }

  @Test
  public void batchesLongSentencesButNotShortOnesInALongBatch() throws ModelException {
    Search search = withLongBatch();
    search.translate(asList("abcdefghij", "abcdefghijk"), () -> {});
    search.translate(asList("a", "b"), () -> {});
    assertEquals(asList("long_batch_32", "translate", "translate"), model.calls);
  }

  @Test
  public void keepsWhatTheLengthLimitCutInALongBucket() throws ModelException {
    List<Translation> results = withLongBatch().translate(asList("!bcdefghij", "abcdefghij"), () -> {});
    assertEquals(asList(false, true), results.stream().map(one -> one.finished).collect(toList()));
    assertEquals(asList("long_batch_32"), model.calls);
  }

  @Test
  public void countsMoreWordsThanOneCallHolds() {
    List<String> words = IntStream.range(0, 200).mapToObj(i -> "w" + i).collect(toList());
    int[] expected = words.stream().mapToInt(word -> word.length() + 2).toArray();
    assertArrayEquals(expected, tokenizer.count(words));
    assertArrayEquals(new int[] {0, 7}, tokenizer.count(asList("", "ab ab")));
  }

  @Test
  public void countsAWordThatOverflowsAsTooLong() {
    String word = String.join("", Collections.nCopies(30, "a"));
    assertArrayEquals(new int[] {25, 3}, tokenizer.count(asList(word, "b")));
  }

  private Search withLongBatch() throws ModelException {
    String signatures =
        SIGNATURES.substring(SIGNATURES.indexOf("'tokenize'"))
            + ", 'long_batch_32': {'inputs': {'text': {'shape': [2, 16]}},"
            + " 'outputs': {'translation': {'shape': [2, 16]}}}, "
            + FakeModel.FULL;
    String json = "{'format_version': 1, 'signatures': {" + signatures + "}}";
    return new Search(new Metadata(json.replace('\'', '"')), model, tokenizer);
  }

  private void assertCalls(List<String> sentences, String... calls) {
    model.calls.clear();
    List<Translation> results = new Search(metadata, model, tokenizer).translate(sentences, () -> {});
    assertEquals(sentences, results.stream().map(result -> result.text).collect(toList()));
    assertEquals(asList(calls), model.calls);
  }

  /** Copies its text. Each byte is a token, and only the full signature finishes a "!". */
  private static final class Model implements TensorRunner {
    final List<String> calls = new ArrayList<>();

    @Override
    public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String name) {
      int[] text = ((IntBuffer) inputs.get("text")).array();
      if (name.equals("tokenize")) {
        IntBuffer ids = (IntBuffer) outputs.get("ids");
        ids.put(' ').put(text, 0, ids.remaining());
        return;
      }
      calls.add(name);
      ((IntBuffer) outputs.get("translation")).put(text);
      IntBuffer finished = (IntBuffer) outputs.get("finished");
      for (int start = 0; finished.hasRemaining(); start += text.length / finished.capacity()) {
        finished.put(text[start] != '!' || name.equals("translate") ? 1 : 0);
      }
    }

    @Override
    public void close() {}
  }
}
