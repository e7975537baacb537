package kseq.core.screen;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import kseq.core.Translation;

/** What the screen shows. It changes only on the UI thread. */
public final class ScreenState {
  int modelsOpening;
  String modelName = "";
  boolean modelPicked;
  List<String> languages = Collections.emptyList();
  Translation translation = Translation.EMPTY;
  double milliseconds;
  String problem = "";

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

  /** The source language as {@code reader} names it, or {@code unknown}. */
  public String sourceLanguage(Locale reader, String unknown) {
    return languages.isEmpty() ? unknown : languageName(languages.get(0), reader);
  }

  public String targetLanguage(Locale reader, String unknown) {
    return languages.isEmpty() ? unknown : languageName(languages.get(1), reader);
  }

  public Translation translation() {
    return translation;
  }

  /** Whether there is anything to copy or share. */
  public boolean hasTranslation() {
    return !translation.text.trim().isEmpty();
  }

  public double milliseconds() {
    return milliseconds;
  }

  /** A message for the user, or the empty string. */
  public String problem() {
    return problem;
  }

  private static String languageName(String code, Locale reader) {
    String name = Locale.forLanguageTag(code.replace('_', '-')).getDisplayName(reader);
    return name.isEmpty() ? code : name;
  }
}
