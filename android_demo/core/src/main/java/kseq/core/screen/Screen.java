package kseq.core.screen;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import kseq.core.ModelException;
import kseq.core.Runner;
import kseq.core.Translation;
import kseq.core.Translator;

/** The logic of a translate-as-you-type screen. Call it on the UI thread. */
public final class Screen implements AutoCloseable {
  private final ModelSource bundled;
  private final Runner.Factory runtime;
  private final Executor worker;
  private final Executor ui;
  private final ScreenState state = new ScreenState();
  private final AtomicInteger latestRequest = new AtomicInteger();
  private Consumer<ScreenState> view = unseen -> {};
  private String text = "";
  private Translator translator; // touched only by the worker

  /** Starts to open the bundled model. {@code worker} must run its tasks in turn. */
  public Screen(ModelSource bundled, Runner.Factory runtime, Executor worker, Executor ui) {
    this.bundled = bundled;
    this.runtime = runtime;
    this.worker = worker;
    this.ui = ui;
    openBundled();
  }

  /** Shows the state in {@code view}, now and after each change, in place of any earlier view. */
  public void attach(Consumer<ScreenState> view) {
    this.view = view;
    view.accept(state);
  }

  public void type(String text) {
    if (!text.equals(this.text)) { // a rotation restores the same text
      this.text = text;
      translate();
    }
  }

  public void openBundled() {
    open(bundled);
  }

  /** Switches models. If the new one does not open, the old one stays. */
  public void open(ModelSource source) {
    state.modelsOpening++;
    view.accept(state);
    worker.execute(
        () -> {
          Runnable outcome = load(source);
          show(
              () -> {
                state.modelsOpening--;
                outcome.run();
              });
        });
  }

  @Override
  public void close() {
    view = unseen -> {};
    latestRequest.incrementAndGet();
    worker.execute(() -> replaceTranslator(null));
  }

  /** Runs on the worker, and returns what is left to do on the UI thread. */
  private Runnable load(ModelSource source) {
    try (InputStream stream = source.open()) {
      String name = source.name();
      Translator opened = Translator.open(stream, runtime);
      replaceTranslator(opened);
      return () -> {
        state.modelName = name;
        state.modelPicked = source != bundled;
        state.languages = opened.languages();
        state.problem = "";
        translate();
      };
    } catch (ModelException error) {
      return () -> state.problem = error.getMessage();
    } catch (IOException | RuntimeException error) { // another app's provider may throw anything
      return () -> state.problem = "The file could not be read: " + error.getMessage();
    }
  }

  private void translate() {
    String source = text;
    int request = latestRequest.incrementAndGet();
    BooleanSupplier stale = () -> request != latestRequest.get();
    worker.execute(
        () -> {
          if (translator == null) {
            return;
          }
          long start = System.nanoTime();
          try {
            Translation result = translator.translate(source, stale);
            showResult(stale, result, (System.nanoTime() - start) / 1e6, "");
          } catch (CancellationException superseded) {
            // A newer request is waiting.
          } catch (RuntimeException error) {
            showResult(stale, Translation.EMPTY, 0, "The model failed: " + error.getMessage());
          }
        });
  }

  private void showResult(
      BooleanSupplier stale, Translation result, double milliseconds, String problem) {
    show(
        () -> {
          if (!stale.getAsBoolean()) {
            state.translation = result;
            state.milliseconds = milliseconds;
            state.problem = problem;
          }
        });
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
}
