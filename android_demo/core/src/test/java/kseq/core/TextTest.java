package kseq.core;

import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import java.util.Locale;
import org.junit.Test;

public class TextTest {
  @Test
  public void collapsesUnicodeSpaceAndDropsNul() {
    assertEquals("a b cd", Text.normalize("\u00a0a\t\0 \u3000b\u0085c\0d\u001f"));
  }

  @Test
  public void keepsInvisibleCharactersThatAreNotSpace() {
    assertEquals("\u0001a\u200bb\ufeff", Text.normalize("\u0001a\u200bb\ufeff"));
  }

  @Test
  public void composesAccentsAndHangul() {
    assertEquals("è 한", Text.normalize("e\u0300 \u1112\u1161\u11ab"));
  }

  @Test
  public void splitsAtSentenceEnds() {
    assertSentences("Costa 3.50 euro. ", "Davvero? ", "Sì!");
    assertSentences();
  }

  @Test
  public void keepsTitlesAndInitialsWithTheirNames() {
    assertSentences("Il sig. Rossi e l'avv. Bianchi. ", "La dott.ssa Verdi e J. Doe. ", "Ciao");
  }

  @Test
  public void keepsAFinalInitial() {
    assertSentences("Serve la vitamina C.");
  }

  private static void assertSentences(String... sentences) {
    assertEquals(
        Arrays.asList(sentences), Text.sentences(String.join("", sentences), Locale.ITALIAN));
  }
}
