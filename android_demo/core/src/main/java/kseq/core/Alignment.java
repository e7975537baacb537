package kseq.core;

import java.util.List;
import java.util.stream.IntStream;

/** Which words of a translation come from which words of its source. */
final class Alignment {
  private static final double SAME_WORD = Rules.ALIGNMENT.optDouble("same_word");

  private Alignment() {}

  /** For each target unit, the share of it that each source unit explains: [target][source]. */
  static double[][] links(List<Unit> source, List<Unit> target, Attention attention) {
    double[][] links =
        attention == null
            ? byPosition(source.size(), target.size())
            : byAttention(source, target, attention);
    for (int t = 0; t < links.length; t++) {
      toShares(links[t]);
      for (int s = 0; s < source.size(); s++) {
        links[t][s] += source.get(s).text.equals(target.get(t).text) ? SAME_WORD : 0;
      }
      toShares(links[t]);
    }
    return links;
  }

  private static double[][] byAttention(List<Unit> source, List<Unit> target, Attention attention) {
    int[][] columns = tokensOf(source, attention.sourceSizes);
    int[][] rows = tokensOf(target, attention.targetSizes);
    double[][] links = new double[rows.length][columns.length];
    for (int t = 0; t < rows.length; t++) {
      for (int s = 0; s < columns.length; s++) {
        for (int row : rows[t]) {
          for (int column : columns[s]) {
            links[t][s] += attention.weights[row][column];
          }
        }
      }
    }
    return links;
  }

  /** The tokens that overlap each unit or the space before it. */
  private static int[][] tokensOf(List<Unit> units, int[] sizes) {
    int[] edges = new int[sizes.length + 1];
    edges[0] = -1; // the first token starts with an added space
    for (int token = 0; token < sizes.length; token++) {
      edges[token + 1] = edges[token] + sizes[token];
    }
    int[][] tokens = new int[units.size()][];
    for (int index = 0; index < tokens.length; index++) {
      Unit unit = units.get(index);
      tokens[index] =
          IntStream.range(0, sizes.length)
              .filter(t -> edges[t] < unit.end && edges[t + 1] > unit.start - unit.gap.length())
              .toArray();
    }
    return tokens;
  }

  /** How far two units overlap when both sentences are stretched to one length. */
  private static double[][] byPosition(int sources, int targets) {
    double[][] links = new double[targets][sources];
    for (int t = 0; t < targets; t++) {
      for (int s = 0; s < sources; s++) {
        int end = Math.min((t + 1) * sources, (s + 1) * targets);
        links[t][s] = Math.max(0, end - Math.max(t * sources, s * targets));
      }
    }
    return links;
  }

  private static void toShares(double[] row) {
    double total = 0;
    for (double weight : row) { // a stream's sum would round differently from the other runtimes'
      total += weight;
    }
    for (int s = 0; s < row.length && total != 0; s++) {
      row[s] /= total;
    }
  }
}
