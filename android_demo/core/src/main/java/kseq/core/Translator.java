package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Translates with a kseq .tflite. Like LiteRT's interpreter, it serves one thread at a time. */
public final class Translator implements AutoCloseable {
  private final Metadata metadata;
  private final Runner runner;

  private Translator(Metadata metadata, Runner runner) {
    this.metadata = metadata;
    this.runner = runner;
  }

  /**
   * Reads a model to its end, and leaves the stream for the caller to close.
   *
   * @throws ModelException for a foreign, damaged or newer file
   */
  public static Translator open(InputStream model, Runner.Factory runtime) throws IOException {
    TfliteFile file = TfliteFile.read(model);
    Metadata metadata = new Metadata(file.metadata(Metadata.ENTRY));
    try {
      return new Translator(metadata, runtime.load(file.content));
    } catch (IllegalArgumentException | IllegalStateException refused) {
      throw ModelException.damaged(refused);
    }
  }

  /** The source's and the target's language codes, or none if the file does not say. */
  public List<String> languages() {
    return metadata.languages;
  }

  /** Translates a text sentence by sentence, and keeps its lines. */
  public Translation translate(String text) {
    return translate(text, () -> false);
  }

  /** The same, but throws {@link CancellationException} between sentences once cancelled. */
  public Translation translate(String text, BooleanSupplier cancelled) {
    Locale language =
        languages().isEmpty() ? Locale.ROOT : Locale.forLanguageTag(languages().get(0));
    StringJoiner lines = new StringJoiner("\n");
    float score = 0;
    boolean finished = true;
    for (String line : text.split("\\R", -1)) {
      StringJoiner sentences = new StringJoiner(" ");
      for (String sentence : Text.sentences(line, language)) {
        if (cancelled.getAsBoolean()) {
          throw new CancellationException();
        }
        Translation result = translateSentence(sentence);
        sentences.add(result.text);
        score += result.score;
        finished &= result.finished;
      }
      lines.add(sentences.toString());
    }
    return new Translation(lines.toString(), score, finished);
  }

  /** The bare model's answer for one sentence, from the fastest signature that can finish it. */
  public Translation translateSentence(String sentence) {
    byte[] utf8 = Text.normalize(sentence).getBytes(UTF_8);
    Signature fast = metadata.fast;
    if (fast != null && fast.fits(utf8)) {
      Translation result = run(fast, utf8);
      if (result.finished) {
        return result;
      }
    }
    return run(metadata.full, utf8);
  }

  private Translation run(Signature signature, byte[] utf8) {
    signature.pack(utf8);
    runner.run(signature);
    return signature.unpack();
  }

  @Override
  public void close() {
    runner.close();
  }
}
