package kseq.core;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** A word, a punctuation mark or a placeholder. */
final class Unit {
  final String text;
  final String gap; // the space before it, if any
  final int start; // in UTF-8 bytes
  final int end;

  private Unit(String text, String gap, int previousEnd) {
    this.text = text;
    this.gap = gap;
    start = previousEnd + Text.size(gap);
    end = start + Text.size(text);
  }

  static List<Unit> allOf(String text) {
    List<Unit> units = new ArrayList<>();
    int position = 0;
    int end = 0;
    for (Matcher match = Rules.pattern("unit").matcher(text); match.find(); ) {
      Unit unit = new Unit(match.group(), text.substring(position, match.start()), end);
      units.add(unit);
      position = match.end();
      end = unit.end;
    }
    return units;
  }

  boolean isPunctuation() {
    return Rules.finds("punctuation", text);
  }
}
