package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A signature and its tensors. Text is UTF-8, one byte to an int, padded with zeros. */
public final class Signature {
  public final String name;
  public final int[] text;
  public final int[] translation;
  public final float[] score = new float[1];
  public final int[] finished = new int[1];

  Signature(String name, int textSize, int translationSize) {
    this.name = name;
    text = new int[textSize];
    translation = new int[translationSize];
  }

  /** The model takes a buffer with no zero at its end as cut. */
  boolean fits(byte[] utf8) {
    return utf8.length < text.length;
  }

  void pack(byte[] utf8) {
    for (int i = 0; i < text.length; i++) {
      text[i] = i < utf8.length ? Byte.toUnsignedInt(utf8[i]) : 0;
    }
  }

  Translation unpack() {
    int end = translation.length;
    while (end > 0 && translation[end - 1] == 0) {
      end--;
    }
    byte[] utf8 = new byte[end];
    for (int i = 0; i < end; i++) {
      utf8[i] = (byte) translation[i];
    }
    return new Translation(new String(utf8, UTF_8), score[0], finished[0] != 0);
  }
}
