package kseq.core;

import java.text.BreakIterator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Brings text into the form that a model reads. */
final class Text {
  // The white space of Python's str.split, which the model was trained with. \s is another set.
  private static final Pattern SPACE = Pattern.compile("[\\t-\\r\\x1c-\\x1f\\x85\\p{Z}]+");

  // BreakIterator ends a sentence at any full stop before a capital, even in "Dr. Rossi".
  private static final Pattern TITLE_OR_INITIAL =
      Pattern.compile(
          "(?:^|[ ('’\"«“])(?:\\p{Lu}|(?i:avv|dott|dr|ing|mme|mrs?|ms|prof|sig|sra?))"
              + "(?:\\.ra|\\.na|\\.ssa)?\\. $");

  private Text() {}

  /** Drops NUL, collapses white space and applies NFC. */
  static String normalize(String text) {
    String collapsed =
        SPACE
            .splitAsStream(text.replace("\0", ""))
            .filter(word -> !word.isEmpty())
            .collect(Collectors.joining(" "));
    return Normalizer.normalize(collapsed, Normalizer.Form.NFC);
  }

  /** The sentences of one line, each with the space that follows it. */
  static List<String> sentences(String line, Locale language) {
    String text = normalize(line);
    BreakIterator ends = BreakIterator.getSentenceInstance(language);
    ends.setText(text);
    List<String> sentences = new ArrayList<>();
    int start = 0;
    for (int end = ends.next(); end != BreakIterator.DONE; end = ends.next()) {
      String sentence = text.substring(start, end);
      if (!TITLE_OR_INITIAL.matcher(sentence).find()) {
        sentences.add(sentence);
        start = end;
      }
    }
    return sentences;
  }
}
