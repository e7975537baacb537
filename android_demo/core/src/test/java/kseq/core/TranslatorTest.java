package kseq.core;

import static java.util.Arrays.asList;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import org.junit.Test;

public class TranslatorTest {
  private final FakeRunner runner = new FakeRunner();

  @Test
  public void carriesEveryByteBothWays() throws IOException {
    assertEquals("Aè 한 🙂", open(FakeModel.FULL).translateSentence(" ae\u0300  한 🙂").text);
  }

  @Test
  public void leavesNothingOfALongerSentenceInTheBuffer() throws IOException {
    Translator translator = open(FakeModel.FULL);
    translator.translateSentence("una frase lunga");
    assertEquals("NO", translator.translateSentence("no").text);
    assertEquals(asList("translate", "translate"), runner.calls);
  }

  @Test
  public void prefersTheShortSignature() throws IOException {
    assertEquals("CIAO", open(FakeModel.BOTH).translateSentence("ciao").text);
    assertEquals(asList("translate_short"), runner.calls);
  }

  @Test
  public void skipsTheShortSignatureWhenTheBytesFillIt() throws IOException {
    open(FakeModel.BOTH).translateSentence(repeat("è", FakeModel.SHORT_BYTES / 2));
    assertEquals(asList("translate"), runner.calls);
  }

  @Test
  public void asksAgainWhenTheShortSignatureDoesNotFinish() throws IOException {
    assertEquals("DOMANI?", open(FakeModel.BOTH).translateSentence("domani?").text);
    assertEquals(asList("translate_short", "translate"), runner.calls);
  }

  @Test
  public void reportsCutInput() throws IOException {
    Translator translator = open(FakeModel.BOTH);
    assertTrue(translator.translate(repeat("a", FakeModel.FULL_BYTES - 1)).finished);
    assertFalse(translator.translate(repeat("a", FakeModel.FULL_BYTES)).finished);
    assertFalse(translator.translate(repeat("a", 1000) + ". Ciao.").finished);
  }

  @Test
  public void keepsLinesAndSumsScores() throws IOException {
    Translation result = open(FakeModel.FULL).translate("Uno.  Due?\r\n \nTre\n");
    assertEquals("UNO.  DUE?\r\n \nTRE\n", result.text);
    assertEquals(-3, result.score, 0);
  }

  @Test
  public void givesEachLineAsItIsToAModelThatTransduces() throws IOException {
    byte[] file = FakeModel.withKeys("'format_version': 2, 'task': 'transduce'");
    Translator translator = Translator.open(new ByteArrayInputStream(file), model -> runner);
    assertEquals("A. B? <I>\n3/4", translator.translate("a. B? <i>\n3/4").text);
    assertEquals(2, runner.calls.size());
  }

  private Translator open(String signatures) throws IOException {
    byte[] file = FakeModel.file("['it', 'en']", signatures);
    return Translator.open(new ByteArrayInputStream(file), model -> runner);
  }

  private static String repeat(String text, int times) {
    return String.join("", Collections.nCopies(times, text));
  }
}
