package kseq.core.screen;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import kseq.core.Translation;

/** What the screen shows. It changes only on the UI thread. */
public final class ScreenState {
  private static final String CUT_MARK = " […]";

  int modelsOpening;
  ModelSource failed;
  boolean reversible;
  String modelName = "";
  boolean modelPicked;
  List<String> languages = Collections.emptyList();
  String source = "";
  boolean translating;
  int sentencesDone;
  int sentenceCount;
  double milliseconds;
  String problem = "";

  private Translation translation = Translation.EMPTY;
  private String markedText = "";
  private List<Range> doubts = Collections.emptyList();

  /** A stretch of {@link #markedText}. */
  public static final class Range {
    public final int start;
    public final int end;

    private Range(int start, int end) {
      this.start = start;
      this.end = end;
    }
  }

  ScreenState() {}

  public boolean isOpening() {
    return modelsOpening > 0;
  }

  public String modelName() {
    return modelName;
  }

  /** Whether a model from the file picker has replaced the bundled one. */
  public boolean isModelPicked() {
    return modelPicked;
  }

  /** Whether the open model is one of two bundled directions. */
  public boolean canSwap() {
    return reversible;
  }

  /** Whether {@link #problem} is that a model did not open. */
  public boolean canRetry() {
    return failed != null;
  }

  /** The source language as {@code reader} names it, or {@code unknown}. */
  public String sourceLanguage(Locale reader, String unknown) {
    return languages.isEmpty() ? unknown : languageName(languages.get(0), reader);
  }

  public String targetLanguage(Locale reader, String unknown) {
    return languages.isEmpty() ? unknown : languageName(languages.get(1), reader);
  }

  /** The text to translate. */
  public String source() {
    return source;
  }

  /** While a text is being translated, its first sentences or the translation of the one before. */
  public Translation translation() {
    return translation;
  }

  /** The translation to show or copy, with "[…]" after each sentence that was cut. */
  public String markedText() {
    return markedText;
  }

  /** The sentences that are more likely wrong than right. */
  public List<Range> doubts() {
    return doubts;
  }

  /** Whether there is a whole translation of {@link #source} to copy or share. */
  public boolean hasTranslation() {
    return !translating && !translation.text.trim().isEmpty();
  }

  public int sentencesDone() {
    return sentencesDone;
  }

  public int sentenceCount() {
    return sentenceCount;
  }

  public double milliseconds() {
    return milliseconds;
  }

  /** A message for the user, or the empty string. */
  public String problem() {
    return problem;
  }

  void setTranslation(Translation next) {
    StringBuilder text = new StringBuilder();
    List<Range> ranges = new ArrayList<>();
    int copied = 0;
    for (Translation.Sentence sentence : next.sentences) {
      text.append(next.text, copied, sentence.end);
      copied = sentence.end;
      if (sentence.isDoubtful()) {
        ranges.add(new Range(text.length() - (sentence.end - sentence.start), text.length()));
      }
      text.append(sentence.finished ? "" : CUT_MARK);
    }
    translation = next;
    markedText = text.append(next.text, copied, next.text.length()).toString();
    doubts = Collections.unmodifiableList(ranges);
  }

  private static String languageName(String code, Locale reader) {
    String name = Locale.forLanguageTag(code.replace('_', '-')).getDisplayName(reader);
    return name.isEmpty() ? code : name;
  }
}
