package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Operations on strings, with the meanings that they have in the Python layer. */
final class Text {
  private Text() {}

  /** The form in which a model reads text: no NUL, white space collapsed, and NFC. */
  static String normalize(String text) {
    String spaced = Rules.pattern("spaces").matcher(text.replace("\0", "")).replaceAll(" ");
    return Normalizer.normalize(squeeze(spaced), Normalizer.Form.NFC);
  }

  /** What stands between plain spaces. */
  static List<String> words(String text) {
    List<String> words = new ArrayList<>(Arrays.asList(text.split(" ")));
    words.removeIf(String::isEmpty);
    return words;
  }

  static String squeeze(String text) {
    return String.join(" ", words(text));
  }

  /** Lengths are counted in UTF-8 bytes, which every runtime counts alike. */
  static int size(String text) {
    return text.getBytes(UTF_8).length;
  }

  static int codePoints(String text) {
    return text.codePointCount(0, text.length());
  }

  /** At most so many of the first code points. */
  static String clip(String text, int most) {
    return codePoints(text) <= most ? text : text.substring(0, text.offsetByCodePoints(0, most));
  }

  static String withoutLoneSurrogates(String text) {
    int[] codes =
        text.codePoints()
            .map(code -> Character.getType(code) == Character.SURROGATE ? 0xfffd : code)
            .toArray();
    return new String(codes, 0, codes.length);
  }

  static String respell(String text, Map<String, String> spellings) {
    for (Map.Entry<String, String> spelling : spellings.entrySet()) {
      text = text.replace(spelling.getKey(), spelling.getValue());
    }
    return text;
  }

  /** Replaces each match with plain text. */
  static String replace(Pattern pattern, String text, Function<MatchResult, String> replacement) {
    StringBuilder result = new StringBuilder();
    int position = 0;
    for (Matcher match = pattern.matcher(text); match.find(); position = match.end()) {
      result.append(text, position, match.start()).append(replacement.apply(match));
    }
    return result.append(text, position, text.length()).toString();
  }
}
