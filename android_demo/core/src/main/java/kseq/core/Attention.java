package kseq.core;

/** A model's attention as it writes a given translation. End tokens are left out. */
final class Attention {
  final int[] sourceSizes; // each token's UTF-8 bytes; they add up to a space and the text
  final int[] targetSizes;
  final float[][] weights; // [target tokens][source tokens]

  Attention(int[] sourceSizes, int[] targetSizes, float[][] weights) {
    this.sourceSizes = sourceSizes;
    this.targetSizes = targetSizes;
    this.weights = weights;
  }
}
