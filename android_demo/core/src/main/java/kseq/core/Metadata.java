package kseq.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What a model says about itself. */
final class Metadata {
  static final String ENTRY = "kseq";

  private static final int FORMAT_VERSION = 2;
  private static final int MOST_ELEMENTS = 1 << 22; // so that a damaged size cannot exhaust memory

  final List<String> languages;
  final Profile profile;

  /** The greedy signatures for one sentence, smallest first. The last is {@code translate}. */
  final List<Signature> singles = new ArrayList<>();

  /** Those for several sentences, smallest first. */
  final List<Signature> batches = new ArrayList<>();

  private final Map<String, Map<String, Integer>> inputs = new HashMap<>();
  private final Map<String, Map<String, Integer>> outputs = new HashMap<>();

  Metadata(String json) throws ModelException {
    try {
      JSONObject root = new JSONObject(json);
      int version = root.getInt("format_version");
      if (version > FORMAT_VERSION) {
        throw ModelException.newer(version, FORMAT_VERSION);
      }
      JSONArray pair = root.optJSONArray("languages");
      languages =
          pair == null
              ? Collections.emptyList()
              : Collections.unmodifiableList(Arrays.asList(pair.getString(0), pair.getString(1)));
      profile = new Profile(root);
      readSignatures(root.getJSONObject("signatures"));
    } catch (JSONException error) {
      throw ModelException.damaged(error);
    }
  }

  /** How many elements each input of a signature has. Empty if the model lacks the signature. */
  Map<String, Integer> inputs(String signature) {
    return inputs.getOrDefault(signature, Collections.emptyMap());
  }

  Map<String, Integer> outputs(String signature) {
    return outputs.getOrDefault(signature, Collections.emptyMap());
  }

  private void readSignatures(JSONObject table) throws JSONException {
    for (String name : Json.keys(table)) {
      JSONObject ports = table.getJSONObject(name);
      inputs.put(name, sizes(ports.getJSONObject("inputs")));
      outputs.put(name, sizes(ports.getJSONObject("outputs")));
      if (name.startsWith("translate_") || name.startsWith("long_batch_")) {
        Signature signature = signature(name, ports);
        (signature.rows == 1 ? singles : batches).add(signature);
      }
    }
    singles.sort(Comparator.comparingInt(signature -> signature.sourceBytes));
    batches.sort(Comparator.comparingInt(signature -> signature.sourceBytes));
    singles.add(signature("translate", table.getJSONObject("translate")));
  }

  private static Signature signature(String name, JSONObject ports) throws JSONException {
    JSONObject text = ports.getJSONObject("inputs").getJSONObject("text");
    JSONObject translation = ports.getJSONObject("outputs").getJSONObject("translation");
    JSONArray shape = text.getJSONArray("shape");
    int rows = shape.length() == 2 ? shape.getInt(0) : 1;
    int tokens = ports.optInt("source_tokens", sourceTokensIn01(name));
    return new Signature(name, rows, size(text) / rows, tokens, size(translation) / rows);
  }

  /** kseq 0.1 did not record how many tokens a search reads, and had only these names. */
  private static int sourceTokensIn01(String signature) {
    String suffix = signature.substring(signature.lastIndexOf('_') + 1);
    if (suffix.matches("[0-9]{1,3}")) {
      return Integer.parseInt(suffix);
    }
    return suffix.equals("short") || suffix.equals("batch") ? 24 : 128;
  }

  private static Map<String, Integer> sizes(JSONObject tensors) throws JSONException {
    Map<String, Integer> sizes = new HashMap<>();
    for (String name : Json.keys(tensors)) {
      sizes.put(name, size(tensors.getJSONObject(name)));
    }
    return sizes;
  }

  private static int size(JSONObject tensor) throws JSONException {
    JSONArray shape = tensor.getJSONArray("shape");
    long size = 1;
    for (int axis = 0; axis < shape.length(); axis++) {
      size *= shape.getInt(axis);
      if (size < 1 || size > MOST_ELEMENTS) {
        throw new JSONException("A tensor of shape " + shape);
      }
    }
    return (int) size;
  }
}
