package kseq.core;

import java.util.Collections;
import java.util.List;
import org.json.JSONObject;

/** What the text layer needs to know about a model. Older files lack every key. */
final class Profile {
  final boolean transduces;
  final String language; // of the source, or empty
  final boolean recase; // whether capitals reach the model in sentence case
  final List<String> scripts; // those that it reads; none stands for all
  private final JSONObject calibration;

  Profile(JSONObject metadata) {
    List<String> languages = Json.strings(metadata, "languages");
    transduces = metadata.optString("task").equals("transduce");
    language = languages.isEmpty() ? "" : languages.get(0);
    recase = metadata.optBoolean("recase");
    scripts = scripts(metadata, languages);
    JSONObject own = metadata.optJSONObject("calibration");
    calibration = own == null || own.length() == 0 ? Rules.CALIBRATION : own;
  }

  /** The chance that the bare model's answer is good: a logistic regression. */
  double confidence(String source, Translation answer) {
    if (!answer.finished) {
      return 0;
    }
    double size = Text.size(answer.text) + 1;
    long words = answer.text.chars().filter(code -> code == ' ').count() + 2; // with the end
    double score = Math.min(answer.score, 0);
    double ratio = Math.log(size / (Text.size(source) + 1));
    double logit =
        weight("bias")
            + weight("score_per_word") * (score / words)
            + weight("score_per_byte") * (score / size)
            + weight("log_score") * Math.log(0.1 - score)
            + weight("log_size") * Math.log(size)
            + weight("log_ratio") * ratio
            + weight("ratio_gap") * Math.abs(ratio);
    return 1 / (1 + Math.exp(Math.min(-logit, 50)));
  }

  private double weight(String feature) {
    return calibration.optDouble(feature, 0);
  }

  private static List<String> scripts(JSONObject metadata, List<String> languages) {
    if (metadata.isNull("scripts")) {
      boolean latin = !languages.isEmpty() && Rules.LATIN_LANGUAGES.containsAll(languages);
      return latin ? Collections.singletonList("Latin") : Collections.emptyList();
    }
    List<String> named = Json.strings(metadata, "scripts");
    return Rules.SCRIPTS.keySet().containsAll(named) ? named : Collections.emptyList();
  }
}
