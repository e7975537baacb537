package kseq.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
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
  public void lowersASigmaAsUnicodeDoes() {
    assertEquals("οδος-α σ οσο οσ'α ος1α 𐐨ς", LetterCase.lower("ΟΔΟΣ-Α Σ ΟΣΟ ΟΣ'Α ΟΣ1Α 𐐀Σ"));
  }

  @Test
  public void refusesAGlossaryThatIsEmptyLongOrTorn() {
    String[][] entries = {
      {"rete", " "}, {"rete", null}, {"\ud800", "x"}, {String.format("%0201d", 1), "x"}
    };
    for (String[] entry : entries) {
      Map<String, String> terms = Collections.singletonMap(entry[0], entry[1]);
      assertThrows(IllegalArgumentException.class, () -> new Glossary(terms));
    }
  }

  @Test
  public void refusesTwoTranslationsOfOneTerm() {
    Map<String, String> terms = new HashMap<>();
    terms.put("l'ora", "the hour");
    terms.put("l’ora", "the time");
    assertThrows(IllegalArgumentException.class, () -> new Glossary(terms));
  }
}
