package kseq.core;

import static java.util.stream.Collectors.joining;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The text layer's rules: kseq/text/rules.json, which the build puts into the jar. */
final class Rules {
  private static final JSONObject RULES = read();
  private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();
  private static final Pattern NAME = Pattern.compile("<<([A-Z_]+)>>");
  private static final Pattern LOWER_CASE = Pattern.compile("[a-z]");

  // The JDK looks behind by chars, not code points, unless the pattern goes on to a surrogate pair.
  static final String BY_CODE_POINTS = "\ud800\udc00{0}";

  static final Map<String, String> SPELLINGS = Json.table(RULES, "spellings");
  static final Map<String, String> SOURCE_SPELLINGS = Json.table(RULES, "source_spellings");
  static final Map<String, String> SCRIPTS = Json.table(RULES, "scripts");
  static final List<String> LATIN_LANGUAGES = Json.strings(RULES, "latin_languages");
  static final JSONObject ALIGNMENT = RULES.optJSONObject("alignment");
  static final JSONObject CALIBRATION = RULES.optJSONObject("calibration");
  static final double DOUBTFUL = RULES.optDouble("doubtful");

  private static final Map<String, String> MACROS = Json.table(RULES, "macros");
  private static final Map<String, String> NUMBER_WORDS = Json.table(RULES, "number_words");
  private static final JSONArray SPANS = RULES.optJSONArray("spans");

  private Rules() {}

  static Pattern pattern(String name) {
    return compile(name, () -> source(name));
  }

  static boolean finds(String name, String text) {
    return pattern(name).matcher(text).find();
  }

  static List<String> findAll(String name, String text) {
    List<String> found = new ArrayList<>();
    for (Matcher match = pattern(name).matcher(text); match.find(); ) {
      found.add(match.group());
    }
    return found;
  }

  static int count(String name, String text) {
    return findAll(name, text).size();
  }

  /** Matches every span but numbers, terms and foreign words. {@link #kindOf} says which. */
  static Pattern spans() {
    return compile(
        "spans",
        () -> {
          StringJoiner groups = new StringJoiner(")|(", source("span_start") + "(?:(", "))");
          for (int i = 0; i < SPANS.length(); i++) {
            groups.add(String.join("|", Json.strings(SPANS.optJSONObject(i), "patterns")));
          }
          return groups.toString();
        });
  }

  static Span.Kind kindOf(MatchResult span) {
    int group = 1;
    while (span.start(group) < 0) {
      group++;
    }
    return Span.Kind.valueOf(SPANS.optJSONObject(group - 1).optString("kind"));
  }

  /** Matches words in any other script. */
  static Pattern foreign(List<String> scripts) {
    String known = scripts.stream().map(SCRIPTS::get).collect(joining());
    return compile("foreign " + scripts, () -> source("foreign").replace("<<KNOWN>>", known));
  }

  /** Matches a number that is spelt out, or is null where the rules lack the language. */
  static Pattern numberWords(String language) {
    String source = NUMBER_WORDS.get(language);
    return source == null ? null : compile("number words " + language, () -> source);
  }

  private static String source(String name) {
    return String.join("|", Json.strings(RULES.optJSONObject("patterns"), name));
  }

  private static Pattern compile(String key, Supplier<String> source) {
    return PATTERNS.computeIfAbsent(
        key, absent -> Pattern.compile(expand(source.get()) + BY_CODE_POINTS));
  }

  /** Replaces each name with its macro, or with a pattern for its words in any case. */
  private static String expand(String source) {
    return Text.replace(
        NAME,
        source,
        match -> {
          String name = match.group(1);
          return MACROS.containsKey(name) ? expand(MACROS.get(name)) : inAnyCase(name);
        });
  }

  private static String inAnyCase(String name) {
    String words = String.join("|", Json.strings(RULES.optJSONObject("words"), name));
    return Text.replace(
        LOWER_CASE,
        "(?:" + words + ")",
        letter -> "[" + letter.group() + LetterCase.upper(letter.group()) + "]");
  }

  private static JSONObject read() {
    InputStream stream = Rules.class.getResourceAsStream("/kseq/core/rules.json");
    Objects.requireNonNull(stream, "The build left out kseq/core/rules.json.");
    try (Scanner whole = new Scanner(stream, "UTF-8").useDelimiter("\\A")) {
      return new JSONObject(whole.next());
    } catch (JSONException error) {
      throw new IllegalStateException(error);
    }
  }
}
