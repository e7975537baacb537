package kseq.core;

import static java.util.Collections.frequency;

import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Mends a model's answer, until it holds each placeholder once and nothing that it made up. */
final class Restore {
  private Restore() {}

  /** Drops control characters, stray placeholders, and copies of spans that the model never saw. */
  static String tidy(String text, Set<String> verbatim, Source source) {
    if (!verbatim.isEmpty()) {
      text = Text.replace(Rules.spans(), text, s -> verbatim.contains(s.group()) ? "" : s.group());
    }
    Set<String> unseen = new HashSet<>(source.hidden.keySet());
    return keep(
        Rules.pattern("control").matcher(text).replaceAll(" "), "spaced_mark", unseen::remove);
  }

  /** Those that the model changed; or all, if it made one up. */
  static Set<String> numbersToHide(String text, Source source, String language) {
    List<String> received = Rules.findAll("number", text);
    Set<String> changed = new HashSet<>(source.numbers);
    changed.removeIf(number -> frequency(received, number) == frequency(source.numbers, number));
    if (changed.isEmpty() && !withoutNewNumbers(text, source, language).equals(text)) {
      changed.addAll(source.numbers);
    }
    return changed;
  }

  /** A sentence that spells a number out may come back with digits. No other may gain any. */
  static String withoutNewNumbers(String text, Source source, String language) {
    Pattern words = Rules.numberWords(language);
    boolean spellsOne =
        words != null
            ? words.matcher(source.text).find()
            : source.numbers.isEmpty()
                && source.hidden.values().stream().noneMatch(run -> run.has(Span.Kind.NUMBER));
    return spellsOne ? text : keep(text, "spaced_number", source.numbers::contains);
  }

  /** Each stands apart from words where its span did, and those of {@code %s} keep their order. */
  static String withAllPlaceholders(String answer, Map<String, Source.Run> hidden) {
    for (String placeholder : hidden.keySet()) {
      if (!answer.contains(placeholder)) {
        answer = insert(answer, placeholder, hidden.get(placeholder));
      }
    }
    String text = answer;
    Predicate<String> isPositional = each -> hidden.get(each).has(Span.Kind.POSITIONAL);
    Iterator<String> inOrder = hidden.keySet().stream().filter(isPositional).iterator();
    return Text.replace(
        Rules.pattern("placeholder"),
        text,
        match -> {
          String placeholder = isPositional.test(match.group()) ? inOrder.next() : match.group();
          Source.Run run = hidden.get(placeholder);
          return gap("ends_joined", text.substring(0, match.start()), run.textBefore)
              + placeholder
              + gap("starts_joined", text.substring(match.end()), run.textAfter);
        });
  }

  /** Against a letter or another span, a URL or a number would become a different one. */
  private static String gap(String joined, String side, String sideInSource) {
    return Rules.finds(joined, side) && !Rules.finds(joined, sideInSource) ? " " : "";
  }

  /** The pattern's groups are a space, the item to keep or drop, and a letter that follows it. */
  private static String keep(String text, String pattern, Predicate<String> isWanted) {
    return Text.squeeze(
        Text.replace(
            Rules.pattern(pattern),
            text,
            match -> {
              if (isWanted.test(match.group(2))) {
                return match.group();
              }
              return match.group(3).isEmpty() ? "" : match.group(1);
            }));
  }

  /** Puts a placeholder between words, as far into {@code text} as it was into the source. */
  private static String insert(String text, String placeholder, Source.Run run) {
    Matcher stop = Rules.pattern("final_stop").matcher(text);
    int end = stop.find() ? stop.start() : text.length();
    List<String> words = Text.words(text.substring(0, end));
    int[] gaps =
        IntStream.rangeClosed(0, words.size())
            .filter(gap -> gap == 0 || !isPlaceholder(words.get(gap - 1)))
            .toArray();
    int passed = Rules.count("word", run.textBefore);
    int total = Math.max(1, passed + Rules.count("word", run.textAfter));
    int index = gaps[(2 * (gaps.length - 1) * passed + total) / (2 * total)]; // rounded half up
    // Spans that land in one gap keep their order.
    while (index < words.size()
        && isPlaceholder(words.get(index))
        && words.get(index).compareTo(placeholder) < 0) {
      index++;
    }
    words.add(index, placeholder);
    return String.join(" ", words) + text.substring(end);
  }

  private static boolean isPlaceholder(String word) {
    return Rules.pattern("placeholder").matcher(word).matches();
  }
}
