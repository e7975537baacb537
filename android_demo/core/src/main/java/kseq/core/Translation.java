package kseq.core;

/** What the model made of a text. */
public final class Translation {
  public static final Translation EMPTY = new Translation("", 0, true);

  public final String text;

  /** The log-probability, summed over the sentences. */
  public final float score;

  /** False where a length limit cut the input or the output. */
  public final boolean finished;

  Translation(String text, float score, boolean finished) {
    this.text = text;
    this.score = score;
    this.finished = finished;
  }
}
