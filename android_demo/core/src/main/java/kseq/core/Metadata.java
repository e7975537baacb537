package kseq.core;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What a model says about itself. */
final class Metadata {
  static final String ENTRY = "kseq";

  private static final int FORMAT_VERSION = 1;
  private static final int MOST_BYTES = 1 << 20; // so that a damaged size cannot exhaust memory

  final List<String> languages;
  final Signature full;
  final Signature fast; // null in a file that has no short signatures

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
      JSONObject table = root.getJSONObject("signatures");
      full = signature(table, "translate");
      fast = table.has("translate_short") ? signature(table, "translate_short") : null;
    } catch (JSONException error) {
      throw ModelException.damaged(error);
    }
  }

  private static Signature signature(JSONObject table, String name) throws JSONException {
    JSONObject signature = table.getJSONObject(name);
    JSONObject text = signature.getJSONObject("inputs").getJSONObject("text");
    JSONObject translation = signature.getJSONObject("outputs").getJSONObject("translation");
    return new Signature(name, size(text), size(translation));
  }

  private static int size(JSONObject tensor) throws JSONException {
    int size = tensor.getJSONArray("shape").getInt(0);
    if (size < 1 || size > MOST_BYTES) {
      throw new JSONException("A buffer of " + size + " bytes");
    }
    return size;
  }
}
