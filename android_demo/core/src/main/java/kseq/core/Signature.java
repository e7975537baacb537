package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A signature that translates, and its tensors. Text is UTF-8, one byte to an int, padded with
 * zeros. Only a {@link TensorRunner} is given a batch, whose rows follow each other.
 */
public final class Signature {
  private static final int SHORT_TOKENS = 24; // one that reads more is a long bucket

  public final String name;
  public final int[] text;
  public final int[] translation;
  public final float[] score;
  public final int[] finished;

  final int rows;
  final int sourceBytes;
  final int sourceTokens; // the end token included

  Signature(String name, int rows, int sourceBytes, int sourceTokens, int targetBytes) {
    this.name = name;
    this.rows = rows;
    this.sourceBytes = sourceBytes;
    this.sourceTokens = sourceTokens;
    text = new int[rows * sourceBytes];
    translation = new int[rows * targetBytes];
    score = new float[rows];
    finished = new int[rows];
  }

  /** The model takes a buffer with no zero at its end as cut. */
  boolean fits(int bytes, int tokens) {
    return bytes < sourceBytes && tokens <= sourceTokens;
  }

  /**
   * Whether a larger signature would give the same result. So it would if a long bucket wrote a
   * text and had room left: the length limit cut that.
   */
  boolean settles(int row) {
    int width = translation.length / rows;
    boolean roomLeft = translation[row * width] != 0 && translation[(row + 1) * width - 1] == 0;
    return finished[row] != 0 || (sourceTokens > SHORT_TOKENS && roomLeft);
  }

  void pack(int row, byte[] utf8) {
    for (int i = 0; i < sourceBytes; i++) {
      text[row * sourceBytes + i] = i < utf8.length ? Byte.toUnsignedInt(utf8[i]) : 0;
    }
  }

  Translation unpack(int row) {
    int length = translation.length / rows;
    int start = row * length;
    while (length > 0 && translation[start + length - 1] == 0) {
      length--;
    }
    byte[] utf8 = new byte[length];
    for (int i = 0; i < length; i++) {
      utf8[i] = (byte) translation[start + i];
    }
    return new Translation(new String(utf8, UTF_8), score[row], finished[row] != 0);
  }
}
