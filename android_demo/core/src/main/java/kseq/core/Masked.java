package kseq.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;

/** A text in which each span is one character, the mark of its kind, and those spans in order. */
final class Masked {
  final String text;
  final List<Span> spans;

  Masked(String text, List<Span> spans) {
    this.text = text;
    this.spans = spans;
  }

  /** Shares out the spans among {@code pieces}, which join into the text. */
  List<Masked> divide(List<String> pieces) {
    List<Masked> parts = new ArrayList<>();
    int start = 0;
    for (String piece : pieces) {
      int end = start + Rules.count("mark", piece);
      parts.add(new Masked(piece, spans.subList(start, end)));
      start = end;
    }
    return parts;
  }

  String unmask() {
    Iterator<Span> each = spans.iterator();
    return Text.replace(Rules.pattern("mark"), text, mark -> each.next().text);
  }

  /**
   * A sentence's head, body and tail. The edges hold what the grammar does not need: space,
   * bullets, emoji, and wrapping quotes and tags.
   */
  List<Masked> peel() {
    Matcher head = Rules.pattern("head").matcher(text);
    Matcher tail = Rules.pattern("tail").matcher(text);
    int first = head.find() ? head.end() : 0;
    int last = tail.find() ? tail.start() : text.length();
    Matcher quoted = Rules.pattern("quoted").matcher(text.substring(first, Math.max(first, last)));
    if (quoted.find()) {
      first += quoted.group(1).length();
      last -= quoted.group(2).length();
    }
    int start = first;
    int end = Math.max(first, last);
    Deque<Integer> opened = new ArrayDeque<>();
    for (int index = 0; index < text.length(); index++) {
      if (text.startsWith(Span.Kind.OPENING.mark, index)) {
        opened.push(index);
      } else if (text.startsWith(Span.Kind.CLOSING.mark, index) && !opened.isEmpty()) {
        int opening = opened.pop();
        // A tag whose partner is among the words has to move with it.
        if (first <= opening && opening < last || first <= index && index < last) {
          start = Math.min(start, opening);
          end = Math.max(end, index + 1);
        }
      }
    }
    return divide(
        Arrays.asList(text.substring(0, start), text.substring(start, end), text.substring(end)));
  }
}
