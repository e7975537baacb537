package kseq.core;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/** Translates with a kseq .tflite. Like LiteRT's interpreter, it serves one thread at a time. */
public final class Translator implements AutoCloseable {
  private final Metadata metadata;
  private final Runner runner;
  private final Search search;
  private final AttentionReader attention; // null where the runner or the model gives none

  private Translator(Metadata metadata, Runner runner) {
    this.metadata = metadata;
    this.runner = runner;
    boolean tokenizes = runner instanceof TensorRunner && Tokenizer.isIn(metadata);
    Tokenizer tokenizer = tokenizes ? new Tokenizer(metadata, (TensorRunner) runner) : null;
    search = new Search(metadata, runner, tokenizer);
    attention =
        tokenizes && AttentionReader.isIn(metadata)
            ? new AttentionReader(metadata, (TensorRunner) runner, tokenizer)
            : null;
  }

  /**
   * Reads a model to its end, and leaves the stream for the caller to close.
   *
   * @throws ModelException for a foreign, damaged or newer file, or if LiteRT does not load
   */
  public static Translator open(InputStream model, Runner.Factory runtime) throws IOException {
    TfliteFile file = TfliteFile.read(model);
    Metadata metadata = new Metadata(file.metadata(Metadata.ENTRY));
    boolean intact = file.verify(Metadata.ENTRY);
    try {
      return new Translator(metadata, runtime.load(file.content));
    } catch (IllegalArgumentException | IllegalStateException refused) {
      throw intact ? ModelException.refused(refused) : ModelException.damaged(refused);
    } catch (UnsatisfiedLinkError | NoClassDefFoundError missing) { // the second, on a retry
      throw ModelException.noRuntime(missing);
    }
  }

  /** The source's and the target's language codes, or none if the file does not say. */
  public List<String> languages() {
    return metadata.languages;
  }

  /** Translates a text of any length, keeping its lines, URLs, numbers, placeholders and tags. */
  public Translation translate(String text) {
    return translate(text, null, null);
  }

  /** The same, but throws {@link CancellationException} between sentences once cancelled. */
  public Translation translate(String text, BooleanSupplier cancelled) {
    return layer(cancelled).translate(text, null, null);
  }

  /**
   * The same, with fixed translations of terms and with reports on the way. Either may be null.
   *
   * @throws IllegalArgumentException for a glossary with a model that transduces
   */
  public Translation translate(String text, Glossary glossary, Progress progress) {
    BooleanSupplier cancelled = () -> progress != null && progress.isCancelled();
    return layer(cancelled).translate(text, glossary, progress);
  }

  /** The bare model's answer for one sentence, from the fastest signature that can finish it. */
  public Translation translateSentence(String sentence) {
    String source = Text.normalize(sentence);
    Translation answer = search.translate(Collections.singletonList(source), () -> {}).get(0);
    return answer.asSentence(metadata.profile.confidence(source, answer));
  }

  @Override
  public void close() {
    runner.close();
  }

  private Layer layer(BooleanSupplier cancelled) {
    Runnable stopIfCancelled =
        () -> {
          if (cancelled.getAsBoolean()) {
            throw new CancellationException();
          }
        };
    return new Layer(
        metadata.profile,
        new Layer.Model() {
          @Override
          public List<Translation> translate(List<String> sentences) {
            return search.translate(sentences, stopIfCancelled);
          }

          @Override
          public Attention attend(String source, String target) {
            stopIfCancelled.run();
            return attention == null ? null : attention.read(source, target);
          }
        });
  }
}
