package kseq.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the spans of a text, and sets them aside. */
final class Masker {
  private static final int DEEPEST_SEARCH = 16; // open tags that a closing one looks through

  /** Is told of each span in a text, from left to right. */
  interface Found {
    void span(int start, int end, Span span);
  }

  private final List<BiConsumer<String, Found>> finders = new ArrayList<>();
  private final StringBuilder masked = new StringBuilder();
  private final List<Span> spans = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>(); // of their marks

  /** A URL may contain a term, and a term a number, hence the order. */
  private Masker(Glossary glossary, List<String> scripts) {
    finders.add(finder(Rules.spans(), Rules::kindOf));
    if (glossary != null) {
      finders.add(glossary::find);
    }
    if (!scripts.isEmpty()) {
      finders.add(finder(Rules.foreign(scripts), match -> Span.Kind.FOREIGN));
    }
    finders.add(finder(Rules.pattern("number"), match -> Span.Kind.NUMBER));
  }

  /** The span of a term of {@code glossary}, which may be null, holds its translation. */
  static Masked mask(String text, Glossary glossary, List<String> scripts) {
    Masker masker = new Masker(glossary, scripts);
    masker.takeApart(text, 0);
    masker.makeLoneTagsOrnaments();
    return new Masked(masker.masked.toString(), masker.spans);
  }

  private static BiConsumer<String, Found> finder(
      Pattern pattern, Function<MatchResult, Span.Kind> kind) {
    return (text, found) -> {
      for (Matcher match = pattern.matcher(text); match.find(); ) {
        found.span(match.start(), match.end(), new Span(kind.apply(match), match.group()));
      }
    };
  }

  /** Each finder searches the gaps that those before it left. */
  private void takeApart(String text, int finder) {
    if (text.isEmpty() || finder == finders.size()) {
      masked.append(text);
      return;
    }
    int[] position = {0};
    Found found =
        (start, end, span) -> {
          takeApart(text.substring(position[0], start), finder + 1);
          spans.add(span);
          positions.add(masked.length());
          masked.append(span.kind.mark);
          position[0] = end;
        };
    finders.get(finder).accept(text, found);
    takeApart(text.substring(position[0]), finder + 1);
  }

  /** The tags that remain are properly nested, so they pair up without their names. */
  private void makeLoneTagsOrnaments() {
    List<Integer> opened = new ArrayList<>();
    for (int index = 0; index < spans.size(); index++) {
      Span.Kind kind = spans.get(index).kind;
      if (kind == Span.Kind.OPENING) {
        opened.add(index);
      } else if (kind == Span.Kind.CLOSING) {
        int depth = depthOf(name(index), opened);
        if (depth < 0) {
          makeOrnament(index);
        } else {
          opened.subList(depth + 1, opened.size()).forEach(this::makeOrnament);
          opened.subList(depth, opened.size()).clear();
        }
      }
    }
    opened.forEach(this::makeOrnament);
  }

  private int depthOf(String name, List<Integer> opened) {
    int deepest = Math.max(0, opened.size() - DEEPEST_SEARCH);
    for (int depth = opened.size() - 1; depth >= deepest; depth--) {
      if (name(opened.get(depth)).equals(name)) {
        return depth;
      }
    }
    return -1;
  }

  private String name(int tag) {
    Matcher name = Rules.pattern("pair_name").matcher(spans.get(tag).text);
    return name.find() ? LetterCase.lower(name.group()) : "";
  }

  private void makeOrnament(int tag) {
    spans.set(tag, new Span(Span.Kind.ORNAMENT, spans.get(tag).text));
    masked.setCharAt(positions.get(tag), Span.Kind.ORNAMENT.mark.charAt(0));
  }
}
