package kseq.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Carries paired tags from a sentence over to the words that translate their content. */
final class Markup {
  private static final double THRESHOLD = Rules.ALIGNMENT.optDouble("threshold");
  private static final double PUNCTUATION = Rules.ALIGNMENT.optDouble("punctuation");

  /** Two tags and the bytes between them. One that is null stands in another sentence. */
  private static final class Pair {
    final String opening;
    final int start;
    String closing;
    int end = Integer.MAX_VALUE;
    Pair parent;

    Pair(String opening, int start, Pair parent) {
      this.opening = opening;
      this.start = start;
      this.parent = parent;
    }

    Pair close(String closing, int end) {
      this.closing = closing;
      this.end = end;
      return this;
    }
  }

  /** The tags to write before and after each target unit. They are always properly nested. */
  final String[] before;

  final String[] after;

  private final List<Unit> source;
  private final List<Unit> target;
  private final double[][] links;
  private final Pair[] owners;

  Markup(List<Source.Tag> tags, List<Unit> source, List<Unit> target, Attention attention) {
    this.source = source;
    this.target = target;
    links = Alignment.links(source, target, attention);
    owners = new Pair[target.size()];
    before = new String[target.size()];
    Arrays.fill(before, "");
    after = before.clone();
    pairsOf(tags).forEach(this::place);
  }

  /** Each comes before those inside it. */
  private static List<Pair> pairsOf(List<Source.Tag> tags) {
    List<Pair> pairs = new ArrayList<>();
    Deque<Pair> opened = new ArrayDeque<>();
    for (Source.Tag tag : tags) {
      String text = tag.span.text;
      if (tag.span.kind == Span.Kind.ACCELERATOR) {
        pairs.add(new Pair(text, tag.position, opened.peek()).close("", tag.position + 1));
      } else if (tag.span.kind == Span.Kind.OPENING) {
        opened.push(new Pair(text, tag.position, opened.peek()));
        pairs.add(opened.peek());
      } else if (!opened.isEmpty()) {
        opened.pop().close(text, tag.position);
      } else {
        Pair outer = new Pair(null, 0, null).close(text, tag.position);
        pairs.forEach(pair -> pair.parent = pair.parent == null ? outer : pair.parent);
        pairs.add(0, outer);
      }
    }
    return pairs;
  }

  private void place(Pair pair) {
    String opening = Objects.toString(pair.opening, "");
    double[] gains = gains(pair);
    int[] range = bestRange(pair, gains);
    if (range == null && pair.closing == null) {
      after[after.length - 1] += opening;
      return;
    }
    // Where other pairs have taken every word, this one goes inside them.
    int first = range == null ? indexOfLargest(gains) : range[0];
    int last = range == null ? first : range[1];
    before[first] += opening;
    after[last] = Objects.toString(pair.closing, "") + after[last];
    Arrays.fill(owners, first, last + 1, pair);
  }

  /** For each target unit, how much speaks for having it between the tags. */
  private double[] gains(Pair pair) {
    int[] inside =
        IntStream.range(0, source.size())
            .filter(s -> source.get(s).end > pair.start && source.get(s).start < pair.end)
            .toArray();
    boolean wordsOnly = IntStream.of(inside).noneMatch(s -> source.get(s).isPunctuation());
    double[] gains = new double[target.size()];
    for (int t = 0; t < gains.length; t++) {
      double share = 0;
      for (int s : inside) {
        share += links[t][s];
      }
      gains[t] = wordsOnly && target.get(t).isPunctuation() ? PUNCTUATION : share - THRESHOLD;
    }
    return gains;
  }

  /** The first and last unit of the best run that is inside the pair's parent and no other. */
  private int[] bestRange(Pair pair, double[] gains) {
    double best = Double.NEGATIVE_INFINITY;
    int[] range = null;
    for (int first = 0; first < (pair.opening == null ? 1 : gains.length); first++) {
      double gain = 0;
      for (int last = first; last < gains.length && owners[last] == pair.parent; last++) {
        gain += gains[last];
        if (gain > best && (pair.closing != null || last == gains.length - 1)) {
          best = gain;
          range = new int[] {first, last};
        }
      }
    }
    return range;
  }

  private static int indexOfLargest(double[] values) {
    return IntStream.range(0, values.length).reduce(0, (a, b) -> values[b] > values[a] ? b : a);
  }
}
