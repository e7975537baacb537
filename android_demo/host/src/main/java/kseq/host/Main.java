package kseq.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kseq.core.Glossary;
import kseq.core.ModelException;
import kseq.core.Translation;
import kseq.core.Translator;
import org.json.JSONException;
import org.json.JSONObject;

/** Translates standard input, one line out for each line in. */
public final class Main {
  private static final String USAGE =
      """
      usage: translate MODEL.tflite [--split [--glossary TERMS.json]] [--json] < lines.txt
        --split     put each line through the text layer, as the app does
        --glossary  a JSON object of terms and their translations
        --json      print each line's text, score, finished flag and confidence""";

  private Main() {}

  public static void main(String[] arguments) {
    var rest = new ArrayList<>(List.of(arguments));
    boolean split = rest.remove("--split");
    boolean json = rest.remove("--json");
    int flag = rest.indexOf("--glossary");
    String terms = split && flag >= 0 && flag + 1 < rest.size() ? rest.remove(flag + 1) : null;
    if (terms != null) {
      rest.remove(flag);
    }
    if (rest.size() != 1 || rest.get(0).startsWith("-")) {
      fail(USAGE);
    }
    Glossary glossary = terms == null ? null : readGlossary(terms);
    try (var model = new FileInputStream(rest.get(0));
        var translator = Translator.open(model, NativeRunner::new)) {
      translateLines(
          split
              ? line -> translator.translate(line, glossary, (soFar, done, total) -> {})
              : translator::translateSentence,
          json);
    } catch (ModelException | IllegalArgumentException error) {
      fail(rest.get(0) + ": " + error.getMessage());
    } catch (IOException error) {
      fail(error.getMessage());
    }
  }

  private static Glossary readGlossary(String path) {
    var terms = new LinkedHashMap<String, String>();
    try {
      var object = new JSONObject(Files.readString(Path.of(path)));
      for (var keys = object.keys(); keys.hasNext(); ) {
        String term = keys.next();
        terms.put(term, object.get(term) instanceof String translation ? translation : "");
      }
      return new Glossary(terms);
    } catch (IOException | JSONException error) {
      fail(path + " is not a readable JSON object of terms and their translations, in UTF-8.");
    } catch (IllegalArgumentException error) {
      fail(path + ": " + error.getMessage());
    }
    return null;
  }

  private static void translateLines(Function<String, Translation> translate, boolean json)
      throws IOException {
    var out = new PrintStream(System.out, true, UTF_8);
    String line;
    for (int number = 1; (line = readLine()) != null && !out.checkError(); number++) {
      Translation result = translate.apply(number == 1 ? line.replaceFirst("^\ufeff", "") : line);
      out.println(json ? toJson(result) : result.text.replace('\r', ' ').replace('\n', ' '));
      if (!result.finished) {
        System.err.println("Line " + number + " was cut by a length limit.");
      }
    }
  }

  /** BufferedReader would also end a line at a lone carriage return. */
  private static String readLine() throws IOException {
    var line = new ByteArrayOutputStream();
    int next;
    while ((next = System.in.read()) != -1 && next != '\n') {
      line.write(next);
    }
    String text = line.toString(UTF_8);
    if (text.endsWith("\r")) {
      return text.substring(0, text.length() - 1);
    }
    return next == -1 && text.isEmpty() ? null : text;
  }

  private static JSONObject toJson(Translation result) {
    return new JSONObject(
        Map.of(
            "text", result.text,
            "score", result.score,
            "finished", result.finished,
            "confidence", result.confidence));
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }
}
