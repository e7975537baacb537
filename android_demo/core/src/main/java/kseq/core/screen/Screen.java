package kseq.core.screen;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import kseq.core.ModelException;
import kseq.core.Progress;
import kseq.core.Runner;
import kseq.core.Translation;
import kseq.core.Translator;

/** The logic of a translate-as-you-type screen. Call it on the UI thread. */
public final class Screen implements AutoCloseable {
  private final ModelSource forward;
  private final ModelSource reverse;
  private final Runner.Factory runtime;
  private final Executor worker;
  private final Executor ui;
  private final ScreenState state = new ScreenState();
  private final AtomicInteger latestRequest = new AtomicInteger();
  private Consumer<ScreenState> view = unseen -> {};
  private ModelSource bundled; // the direction that was open last
  private Translator translator; // touched only by the worker

  /** Starts to open the bundled model. {@code worker} must run its tasks in turn. */
  public Screen(ModelSource bundled, Runner.Factory runtime, Executor worker, Executor ui) {
    this(bundled, null, runtime, worker, ui);
  }

  /** The same, with a model for the other direction, or null. Only one stays open. */
  public Screen(
      ModelSource forward,
      ModelSource reverse,
      Runner.Factory runtime,
      Executor worker,
      Executor ui) {
    this.forward = forward;
    this.reverse = reverse;
    this.runtime = runtime;
    this.worker = worker;
    this.ui = ui;
    bundled = forward;
    openBundled();
  }

  /** Shows the state in {@code view}, now and after each change, in place of any earlier view. */
  public void attach(Consumer<ScreenState> view) {
    this.view = view;
    view.accept(state);
  }

  public void type(String text) {
    if (!text.equals(state.source)) { // a rotation restores the same text
      state.source = text;
      translate();
      view.accept(state);
    }
  }

  public void openBundled() {
    open(bundled);
  }

  /** Switches models. If the new one does not open, the old one stays. */
  public void open(ModelSource source) {
    open(source, () -> {});
  }

  /** Opens the other direction. A whole translation becomes the text to translate. */
  public void swap() {
    if (!state.canSwap() || state.isOpening()) {
      return;
    }
    String before = state.source;
    boolean whole = state.hasTranslation() && state.translation().finished;
    String after = whole ? state.translation().text : before;
    open(
        bundled == forward ? reverse : forward,
        () -> state.source = state.source.equals(before) ? after : state.source);
  }

  /** Tries again to open the model that failed. */
  public void retry() {
    if (state.canRetry()) {
      open(state.failed);
    }
  }

  @Override
  public void close() {
    view = unseen -> {};
    latestRequest.incrementAndGet();
    worker.execute(() -> replaceTranslator(null));
  }

  private void open(ModelSource source, Runnable onceOpen) {
    state.modelsOpening++;
    report("", null);
    view.accept(state);
    worker.execute(
        () -> {
          Runnable outcome = load(source, onceOpen);
          show(
              () -> {
                state.modelsOpening--;
                outcome.run();
              });
        });
  }

  /** Runs on the worker, and returns what is left to do on the UI thread. */
  private Runnable load(ModelSource source, Runnable onceOpen) {
    try (InputStream stream = source.open()) {
      String name = source.name();
      Translator opened = Translator.open(stream, runtime);
      replaceTranslator(opened);
      return () -> {
        state.modelName = name;
        state.modelPicked = source != forward && source != reverse;
        state.reversible = reverse != null && !state.modelPicked;
        state.languages = opened.languages();
        bundled = state.modelPicked ? bundled : source;
        report("", null);
        onceOpen.run();
        translate();
      };
    } catch (ModelException error) {
      return () -> report(error.getMessage(), source);
    } catch (IOException | RuntimeException error) { // another app's provider may throw anything
      return () -> report("The file could not be read: " + error.getMessage(), source);
    }
  }

  private void translate() {
    state.translating = true;
    state.sentencesDone = state.sentenceCount = 0;
    worker.execute(new Request(state.source));
  }

  private void report(String problem, ModelSource failed) {
    state.problem = problem;
    state.failed = failed;
  }

  private void show(Runnable change) {
    ui.execute(
        () -> {
          change.run();
          view.accept(state);
        });
  }

  private void replaceTranslator(Translator next) {
    if (translator != null) {
      translator.close();
    }
    translator = next;
  }

  /** One text to translate on the worker, unless a newer one comes. */
  private final class Request implements Runnable, Progress {
    private final int number = latestRequest.incrementAndGet();
    private final String text;

    Request(String text) {
      this.text = text;
    }

    @Override
    public void run() {
      if (translator == null || isCancelled()) {
        return;
      }
      long start = System.nanoTime();
      try {
        Translation result = translator.translate(text, null, this);
        finish(result, (System.nanoTime() - start) / 1e6, "");
      } catch (CancellationException superseded) {
        // A newer request is waiting.
      } catch (RuntimeException error) {
        finish(Translation.EMPTY, 0, "The model failed: " + error.getMessage());
      }
    }

    @Override
    public boolean isCancelled() {
      return number != latestRequest.get();
    }

    @Override
    public void update(Translation soFar, int done, int total) {
      showUnlessCancelled(
          () -> {
            state.setTranslation(soFar);
            state.sentencesDone = done;
            state.sentenceCount = total;
          });
    }

    private void finish(Translation result, double milliseconds, String problem) {
      showUnlessCancelled(
          () -> {
            state.setTranslation(result);
            state.translating = false;
            state.sentencesDone = state.sentenceCount;
            state.milliseconds = milliseconds;
            report(problem, null);
          });
    }

    private void showUnlessCancelled(Runnable change) {
      show(
          () -> {
            if (!isCancelled()) {
              change.run();
            }
          });
    }
  }
}
