package kseq.core.screen;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import kseq.core.FakeModel;
import kseq.core.FakeRunner;
import org.junit.Before;
import org.junit.Test;

/** Each thread is a queue that the test drains, so that every order of events can be staged. */
public class ScreenTest {
  private final Queue<Runnable> worker = new ArrayDeque<>();
  private final Queue<Runnable> ui = new ArrayDeque<>();
  private final List<FakeRunner> runners = new ArrayList<>();
  private final List<String> shown = new ArrayList<>();
  private Screen screen;
  private ScreenState state;

  @Before
  public void start() {
    screen = new Screen(model("bundled", "['it', 'en']"), this::load, worker::add, ui::add);
    screen.attach(
        latest -> {
          state = latest;
          shown.add(latest.translation().text);
        });
  }

  @Test
  public void translatesWhatWasTypedWhileTheModelOpened() {
    screen.type("ciao");
    assertTrue(state.isOpening());
    assertTrue("nothing loads on the UI thread", runners.isEmpty());
    settle();
    assertFalse(state.isOpening());
    assertEquals("CIAO", state.translation().text);
    assertTrue(state.hasTranslation());
  }

  @Test
  public void namesTheLanguagesOfTheFile() {
    settle();
    assertEquals("Italian", state.sourceLanguage(Locale.ENGLISH, "?"));
    assertEquals("English", state.targetLanguage(Locale.ENGLISH, "?"));
    open(model("regional", "['pt_BR', '한국어']"));
    assertEquals("Portuguese (Brazil)", state.sourceLanguage(Locale.ENGLISH, "?"));
    assertEquals("한국어", state.targetLanguage(Locale.ENGLISH, "?"));
    open(model("unnamed", "null"));
    assertEquals("?", state.sourceLanguage(Locale.ENGLISH, "?"));
  }

  @Test
  public void runsOnlyTheLatestText() {
    settle();
    screen.type("c");
    screen.type("ci");
    settle();
    assertEquals(1, runners.get(0).calls.size());
    assertEquals("CI", state.translation().text);
  }

  @Test
  public void dropsAResultThatArrivesLate() {
    settle();
    screen.type("vecchio");
    drain(worker);
    type("nuovo");
    assertFalse(shown.contains("VECCHIO"));
    assertEquals("NUOVO", state.translation().text);
  }

  @Test
  public void abandonsALongTextThatWasCleared() {
    settle();
    runners.get(0).duringRun = () -> screen.type("");
    type("Uno. Due. Tre.");
    assertEquals(1, runners.get(0).calls.size());
    assertFalse(state.hasTranslation());
  }

  @Test
  public void givesARotatedViewTheSameResult() {
    type("ciao");
    List<String> rotated = new ArrayList<>();
    screen.attach(latest -> rotated.add(latest.translation().text));
    type("ciao");
    assertEquals("[CIAO]", rotated.toString());
  }

  @Test
  public void switchesModelsAndBack() {
    type("ciao");
    open(model("other", "null"));
    assertTrue(runners.get(0).closed);
    assertEquals(1, runners.get(1).calls.size());
    assertEquals("other", state.modelName());
    assertTrue(state.isModelPicked());
    screen.openBundled();
    settle();
    assertFalse(state.isModelPicked());
  }

  @Test
  public void keepsItsModelWhenAnotherDoesNotOpen() {
    settle();
    open(source("photo", new byte[100]));
    assertTrue(state.problem().contains("not a .tflite"));
    open(source("deleted", null));
    assertEquals("The file could not be read: deleted", state.problem());
    assertEquals("bundled", state.modelName());
    type("ciao");
    assertEquals("CIAO", state.translation().text);
    assertEquals("", state.problem());
  }

  @Test
  public void reportsAFailingModel() {
    type("ciao");
    runners.get(0).duringRun =
        () -> {
          throw new IllegalStateException("out of memory");
        };
    type("ciao!");
    assertEquals("The model failed: out of memory", state.problem());
    assertFalse(state.hasTranslation());
  }

  @Test
  public void releasesAModelThatWasStillOpening() {
    screen.type("ciao");
    screen.close();
    shown.clear();
    settle();
    assertTrue(runners.get(0).closed);
    assertTrue(runners.get(0).calls.isEmpty());
    assertTrue(shown.isEmpty());
  }

  private void type(String text) {
    screen.type(text);
    settle();
  }

  private void open(ModelSource source) {
    screen.open(source);
    settle();
  }

  private void settle() {
    while (!worker.isEmpty() || !ui.isEmpty()) {
      drain(worker);
      drain(ui);
    }
  }

  private static void drain(Queue<Runnable> thread) {
    while (!thread.isEmpty()) {
      thread.remove().run();
    }
  }

  private FakeRunner load(ByteBuffer model) {
    FakeRunner runner = new FakeRunner();
    runners.add(runner);
    return runner;
  }

  private static ModelSource model(String name, String languages) {
    return source(name, FakeModel.file(languages, FakeModel.FULL));
  }

  private static ModelSource source(String name, byte[] content) {
    return new ModelSource() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public InputStream open() throws IOException {
        if (content == null) {
          throw new FileNotFoundException(name);
        }
        return new ByteArrayInputStream(content);
      }
    };
  }
}
