package kseq.core;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** Splits text into pieces that a model can read. The pieces always join back into the text. */
final class Splitter {
  private Splitter() {}

  /** The sentences of a paragraph, each with the white space that follows it. */
  static List<String> sentences(String text) {
    List<String> sentences = new ArrayList<>();
    int start = 0;
    for (Matcher end = Rules.pattern("sentence_end").matcher(text); end.find(); ) {
      // The matches without the group step over abbreviations.
      if (end.group(1) != null && end.end() < text.length()) {
        sentences.add(text.substring(start, end.end()));
        start = end.end();
      }
    }
    sentences.add(text.substring(start));
    return sentences;
  }

  /**
   * Pieces of at most {@code mostBytes}, with no more runs of spans than there are placeholders.
   * Cuts fall at clause marks, or else between words. A longer word stays whole.
   */
  static List<String> toFit(String sentence, int mostBytes) {
    List<String> atoms = Rules.findAll("atom", sentence);
    List<String> pieces = new ArrayList<>();
    for (int start = 0, end; start < atoms.size(); start = end) {
      end = endOfPiece(atoms, start, mostBytes);
      pieces.add(String.join("", atoms.subList(start, end)));
    }
    return pieces;
  }

  private static int endOfPiece(List<String> atoms, int start, int mostBytes) {
    int used = 0;
    int runs = 0;
    int afterClause = 0;
    int afterSpace = 0;
    for (int index = start; index < atoms.size(); index++) {
      String atom = atoms.get(index);
      used += Text.size(atom);
      runs += Rules.finds("hidden", atom) ? 1 : 0;
      if (index > start && (used > mostBytes || runs > Source.PLACEHOLDERS)) {
        return afterClause > 0 ? afterClause : afterSpace > 0 ? afterSpace : index;
      }
      if (Rules.finds("space_end", atom)) {
        afterSpace = index + 1;
      }
      // A clause mark near the start would leave a scrap too short to translate well.
      if (3 * used > mostBytes && Rules.finds("clause_end", atom)) {
        afterClause = index + 1;
      }
    }
    return atoms.size();
  }
}
