package kseq.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Capitals and Title Case: a model reads ordinary text best, so the case is set aside. */
enum LetterCase {
  ORDINARY,
  CAPITALS,
  TITLE;

  private static final String WITHIN_WORDS =
      "[\\p{Mn}\\p{Me}\\p{Cf}\\p{Lm}\\p{Sk}'.:\u00b7\u0387\u2018\u2019]{0,16}";
  private static final String CASED = "[\\p{Lu}\\p{Ll}\\p{Lt}]";
  private static final Pattern SIGMA_IN_WORD =
      Pattern.compile("Σ(?=" + WITHIN_WORDS + CASED + ")");
  private static final Pattern FINAL_SIGMA =
      Pattern.compile("(?<=" + CASED + WITHIN_WORDS + ")Σ" + Rules.BY_CODE_POINTS);

  static LetterCase of(String text) {
    if (Rules.finds("capitals", text)) {
      return CAPITALS;
    }
    return Rules.finds("title_case", text) ? TITLE : ORDINARY;
  }

  /** A text of this case, in sentence case. */
  String setAside(String text) {
    if (this == ORDINARY) {
      return text;
    }
    String lowered =
        this == CAPITALS
            ? lower(text)
            : Text.replace(Rules.pattern("title_initial"), text, letter -> lower(letter.group()));
    Matcher first = Rules.pattern("cased_letter").matcher(lowered);
    return first.find() ? first.replaceFirst(upper(first.group())) : lowered;
  }

  /** A word of the translation, in this case. */
  String restore(String word) {
    return this == CAPITALS ? upper(word) : this == TITLE ? capitalize(word) : word;
  }

  static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  static String lower(String text) {
    if (text.contains("Σ")) { // the JDK has its own rule for a final sigma, not Unicode's
      String inner = SIGMA_IN_WORD.matcher(text).replaceAll("σ");
      text = FINAL_SIGMA.matcher(inner).replaceAll("ς").replace('Σ', 'σ');
    }
    return text.toLowerCase(Locale.ROOT);
  }

  static boolean isLower(String text) {
    return text.equals(lower(text));
  }

  static String capitalize(String word) {
    String first = Text.clip(word, 1);
    return upper(first) + word.substring(first.length());
  }
}
