package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Runs a file of cases in the form of tests/text/conformance.json against their scripted models.
 * It prints each disagreement, and then a count.
 */
public final class Conformance {
  private Conformance() {}

  public static void main(String[] arguments) throws IOException, JSONException {
    JSONArray cases = new JSONArray(new String(Files.readAllBytes(Paths.get(arguments[0])), UTF_8));
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    int agreed = 0;
    for (JSONObject each : objects(cases)) {
      try {
        check(each);
        agreed++;
      } catch (AssertionError | RuntimeException error) {
        out.println(JSONObject.quote(each.getString("text")) + "\n  " + error);
      }
    }
    out.println(agreed + " of " + cases.length() + " agree");
  }

  private static void check(JSONObject given) throws JSONException {
    Script model = new Script(given);
    Layer layer = new Layer(new Profile(given.getJSONObject("metadata")), model);
    Progress asInTheApp = (soFar, done, total) -> {};
    Translation result = layer.translate(given.getString("text"), glossary(given), asInTheApp);

    JSONObject expected = given.getJSONObject("expected");
    assertEquals(expected.getString("text"), result.text);
    assertEquals(expected.getBoolean("finished"), result.finished);
    assertEquals(expected.getDouble("score"), result.score, 0);
    assertEquals(expected.getDouble("confidence"), result.confidence, 1e-9);
    assertEquals("questions that were never asked", asList(), model.answers);
    assertEquals("attention that was never read", asList(), model.attention);
  }

  private static Glossary glossary(JSONObject given) throws JSONException {
    JSONArray entries = given.getJSONArray("glossary");
    Map<String, String> terms = new LinkedHashMap<>();
    for (int i = 0; i < entries.length(); i++) {
      terms.put(entries.getJSONArray(i).getString(0), entries.getJSONArray(i).getString(1));
    }
    return terms.isEmpty() ? null : new Glossary(terms);
  }

  private static List<JSONObject> objects(JSONArray array) {
    return IntStream.range(0, array.length()).mapToObj(array::optJSONObject).collect(toList());
  }

  /** Gives each listed reply once, and fails on any other question. */
  private static final class Script implements Layer.Model {
    final List<JSONObject> answers;
    final List<JSONObject> attention;

    Script(JSONObject given) throws JSONException {
      answers = objects(given.getJSONArray("answers"));
      attention = objects(given.getJSONArray("attention"));
    }

    @Override
    public List<Translation> translate(List<String> sentences) {
      List<Translation> results = new ArrayList<>();
      for (String sentence : sentences) {
        JSONObject reply = take(answers, sentence, "");
        float score = (float) reply.optDouble("score");
        results.add(new Translation(reply.optString("text"), score, reply.optBoolean("finished")));
      }
      return results;
    }

    @Override
    public Attention attend(String source, String target) {
      JSONObject reply = take(attention, source, target);
      if (reply == null) {
        return null;
      }
      JSONArray rows = reply.optJSONArray("weights");
      float[][] weights = new float[rows.length()][];
      Arrays.setAll(weights, t -> floats(rows.optJSONArray(t)));
      return new Attention(ints(reply, "source_sizes"), ints(reply, "target_sizes"), weights);
    }

    private static JSONObject take(List<JSONObject> calls, String source, String target) {
      for (JSONObject call : calls) {
        if (call.optString("source").equals(source) && call.optString("target").equals(target)) {
          calls.remove(call);
          return call.optJSONObject("reply");
        }
      }
      throw new AssertionError("asked for " + asList(source, target) + ", not " + calls);
    }

    private static int[] ints(JSONObject parent, String key) {
      JSONArray array = parent.optJSONArray(key);
      return IntStream.range(0, array.length()).map(array::optInt).toArray();
    }

    private static float[] floats(JSONArray array) {
      float[] values = new float[array.length()];
      for (int i = 0; i < values.length; i++) {
        values[i] = (float) array.optDouble(i);
      }
      return values;
    }
  }
}
