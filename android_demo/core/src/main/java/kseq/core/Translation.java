package kseq.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the model made of a text. */
public final class Translation {
  public static final Translation EMPTY = verbatim("");

  public final String text;

  /** The log-probability, summed over the sentences. */
  public final float score;

  /** False where a length limit cut the input or the output. */
  public final boolean finished;

  /** The chance that it is good, from 0 to 1; for several sentences, the lowest. */
  public final double confidence;

  /** The sentences of {@link #text}, in order. */
  public final List<Sentence> sentences;

  /** Where a sentence stands in the text, and how far to trust it. */
  public static final class Sentence {
    public final int start;
    public final int end;
    public final boolean finished;
    public final double confidence;

    private Sentence(int start, int end, boolean finished, double confidence) {
      this.start = start;
      this.end = end;
      this.finished = finished;
      this.confidence = confidence;
    }

    /** Whether a reader should be warned. */
    public boolean isDoubtful() {
      return confidence < Rules.DOUBTFUL;
    }

    private Sentence movedBy(int offset) {
      return new Sentence(start + offset, end + offset, finished, confidence);
    }
  }

  /** The bare model's answer, not yet judged. */
  Translation(String text, float score, boolean finished) {
    this(text, score, finished, Collections.emptyList());
  }

  private Translation(String text, float score, boolean finished, List<Sentence> sentences) {
    this.text = text;
    this.score = score;
    this.finished = finished;
    this.sentences = Collections.unmodifiableList(sentences);
    confidence = sentences.stream().mapToDouble(sentence -> sentence.confidence).min().orElse(1);
  }

  /** Text that needs no model. */
  static Translation verbatim(String text) {
    return new Translation(text, 0, true);
  }

  static Translation join(List<Translation> parts) {
    StringBuilder text = new StringBuilder();
    List<Sentence> sentences = new ArrayList<>();
    double score = 0;
    boolean finished = true;
    for (Translation part : parts) {
      part.sentences.forEach(sentence -> sentences.add(sentence.movedBy(text.length())));
      text.append(part.text);
      score += part.score;
      finished &= part.finished;
    }
    return new Translation(text.toString(), (float) score, finished, sentences);
  }

  Translation asSentence(double confidence) {
    Sentence whole = new Sentence(0, text.length(), finished, confidence);
    return new Translation(text, score, finished, Collections.singletonList(whole));
  }
}
