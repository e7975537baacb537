package kseq.core;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.json.JSONArray;
import org.json.JSONObject;

/** Collections from org.json, by the calls that Android's copy of it shares with the others. */
final class Json {
  private Json() {}

  /** Sorted, as one org.json keeps the file's order and another does not. */
  static List<String> keys(JSONObject object) {
    List<String> keys = new ArrayList<>();
    for (Iterator<?> each = object.keys(); each.hasNext(); ) {
      keys.add((String) each.next());
    }
    Collections.sort(keys);
    return keys;
  }

  /** Empty if {@code parent} has no such array. */
  static List<String> strings(JSONObject parent, String key) {
    JSONArray array = parent.optJSONArray(key);
    int length = array == null ? 0 : array.length();
    return IntStream.range(0, length).mapToObj(i -> array.optString(i)).collect(toList());
  }

  static Map<String, String> table(JSONObject parent, String key) {
    JSONObject object = parent.optJSONObject(key);
    return keys(object).stream().collect(toMap(name -> name, object::optString));
  }
}
