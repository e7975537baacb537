package kseq.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kseq.core.ModelException;
import kseq.core.Translation;
import kseq.core.Translator;
import org.json.JSONObject;

/** Translates standard input, one line out for each line in. */
public final class Main {
  private static final String USAGE =
      """
      usage: translate MODEL.tflite [--split] [--json] < lines.txt
        --split  split each line into sentences, as the app does
        --json   print each line's text, score and finished flag""";

  private Main() {}

  public static void main(String[] arguments) {
    var rest = new ArrayList<>(List.of(arguments));
    boolean split = rest.remove("--split");
    boolean json = rest.remove("--json");
    if (rest.size() != 1 || rest.get(0).startsWith("-")) {
      fail(USAGE);
    }
    try (var model = new FileInputStream(rest.get(0));
        var translator = Translator.open(model, NativeRunner::new)) {
      translateLines(translator, split, json);
    } catch (ModelException error) {
      fail(rest.get(0) + ": " + error.getMessage());
    } catch (IOException error) {
      fail(error.getMessage());
    }
  }

  private static void translateLines(Translator translator, boolean split, boolean json)
      throws IOException {
    var out = new PrintStream(System.out, true, UTF_8);
    String line;
    for (int number = 1; (line = readLine()) != null && !out.checkError(); number++) {
      Translation result = split ? translator.translate(line) : translator.translateSentence(line);
      out.println(json ? toJson(result) : result.text.replaceAll("[\r\n]", " "));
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
    return next == -1 && line.size() == 0 ? null : line.toString(UTF_8);
  }

  private static JSONObject toJson(Translation result) {
    return new JSONObject(
        Map.of("text", result.text, "score", result.score, "finished", result.finished));
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }
}
