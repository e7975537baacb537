package kseq.core;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** The sentence that the model reads: no tags, and placeholders in the place of spans. */
final class Source {
  static final int MOST_BYTES = 511;
  static final int PLACEHOLDERS = 8;
  private static final char FIRST_PLACEHOLDER = '\ue000';

  /** Spans that touch, as in {@code %s%d}. They travel through the model as one. */
  static final class Run {
    final String marks;
    final String text;
    final String textBefore; // in the masked sentence
    final String textAfter;

    private Run(String masked, MatchResult marks, String text) {
      this.marks = marks.group();
      this.text = text;
      textBefore = masked.substring(0, marks.start());
      textAfter = masked.substring(marks.end());
    }

    boolean has(Span.Kind kind) {
      return marks.contains(kind.mark);
    }
  }

  static final class Tag {
    final Span span;
    final int position; // in the UTF-8 bytes of the text

    private Tag(Span span, int position) {
      this.span = span;
      this.position = position;
    }
  }

  final String text;
  final boolean fits;
  final Map<String, Run> hidden = new LinkedHashMap<>(); // by placeholder
  final List<String> numbers = new ArrayList<>(); // those left in sight
  final List<Tag> tags = new ArrayList<>();

  Source(Masked body, Set<String> hiddenNumbers) {
    StringBuilder written = new StringBuilder();
    int position = 0;
    int spansTaken = 0;
    for (Matcher marks = Rules.pattern("run").matcher(body.text); marks.find(); ) {
      written.append(body.text, position, marks.start());
      position = marks.end();
      List<Span> run = body.spans.subList(spansTaken, spansTaken + marks.group().length());
      spansTaken += run.size();
      String spelling = run.stream().map(span -> span.text).collect(joining());
      if (!Rules.finds("hidden", marks.group())) {
        tags.add(new Tag(run.get(0), Text.size(clean(written + "x")) - 1)); // x keeps a last space
      } else if (marks.group().equals(Span.Kind.NUMBER.mark) && !hiddenNumbers.contains(spelling)) {
        // A model translates best with the digits in sight: they decide plurals and dates.
        numbers.add(spelling);
        written.append(spelling);
      } else {
        String placeholder = String.valueOf((char) (FIRST_PLACEHOLDER + hidden.size()));
        hidden.put(placeholder, new Run(body.text, marks, spelling));
        written.append(placeholder);
      }
    }
    String whole = written.append(body.text, position, body.text.length()).toString();
    text = clean(whole);
    fits = Text.codePoints(whole) <= MOST_BYTES + 1;
  }

  private static String clean(String text) {
    // The model would read no more, and NFC takes quadratic time on a long run of accents.
    return Text.normalize(Text.respell(Text.clip(text, MOST_BYTES + 1), Rules.SOURCE_SPELLINGS));
  }
}
