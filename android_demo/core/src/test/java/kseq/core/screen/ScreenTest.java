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
import java.util.Collections;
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
  private boolean linked = true;
  private Screen screen;
  private ScreenState state;

  @Before
  public void start() {
    start(model("bundled", "['it', 'en']"), model("reverse", "['en', 'it']"));
  }

  private void start(ModelSource forward, ModelSource reverse) {
    worker.clear();
    screen = new Screen(forward, reverse, this::load, worker::add, ui::add);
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

  @Test
  public void offersNothingToCopyWhileANewTextIsOnItsWay() {
    type("vecchio");
    screen.type("nuovo");
    assertFalse(state.hasTranslation());
    settle();
    assertTrue(state.hasTranslation());
  }

  @Test
  public void showsALongTextAsItArrivesWithACount() {
    settle();
    screen.type(String.join(" ", Collections.nCopies(300, "Va bene.")));
    drain(worker);
    int steps = 0;
    for (int before = -1; ui.size() > 1; before = state.sentencesDone(), steps++) {
      ui.remove().run();
      assertTrue(state.sentencesDone() > before);
      assertEquals(300, state.sentenceCount());
      assertEquals(state.sentencesDone(), state.markedText().split("BENE", -1).length - 1);
      assertFalse(state.hasTranslation());
    }
    assertTrue(steps > 2);
    settle();
    assertEquals(300, state.sentencesDone());
    assertEquals(state.source().toUpperCase(Locale.ROOT), state.markedText());
  }

  @Test
  public void marksACutAndADoubtWhereTheyAre() {
    settle();
    FakeRunner runner = runners.get(0);
    runner.duringRun = () -> runner.score = runner.calls.size() == 3 ? -100 : 0;
    String word = String.join("", Collections.nCopies(FakeModel.FULL_BYTES, "A"));
    type("Uno. " + word + "aaa.\nMah. Tre.");
    assertEquals("UNO. " + word + " […]\nMAH. TRE.", state.markedText());
    ScreenState.Range last = state.doubts().get(state.doubts().size() - 1);
    assertEquals("MAH.", state.markedText().substring(last.start, last.end));
    assertTrue(state.doubts().get(0).start > 0);
  }

  @Test
  public void swapsTheDirectionAndTheTexts() {
    type("ciao");
    screen.swap();
    settle();
    assertEquals("English", state.sourceLanguage(Locale.ENGLISH, "?"));
    assertEquals("CIAO", state.source());
    assertTrue("one model at a time", runners.get(0).closed);
    assertFalse(state.isModelPicked());
    screen.swap();
    settle();
    assertEquals("bundled", state.modelName());
  }

  @Test
  public void losesNoTypingToASwap() {
    type("uno");
    screen.swap();
    type("due");
    assertEquals("due", state.source());
    screen.type("tre");
    screen.swap();
    settle();
    assertEquals("tre", state.source());
  }

  @Test
  public void keepsItsTextWhenTheOtherDirectionDoesNotOpen() {
    start(model("bundled", "null"), source("deleted", null));
    type("ciao");
    screen.swap();
    settle();
    assertEquals("ciao", state.source());
    assertTrue(state.canRetry());
  }

  @Test
  public void swapsOnlyBetweenBundledDirections() {
    settle();
    screen.swap();
    open(model("other", "null"));
    assertFalse(state.canSwap());
    screen.openBundled();
    settle();
    assertEquals("reverse", state.modelName());
    start(model("alone", "null"), null);
    settle();
    assertFalse(state.canSwap());
  }

  @Test
  public void retriesAFailedLoad() {
    linked = false;
    type("ciao");
    assertTrue(state.problem(), state.problem().contains("native library"));
    assertTrue(state.canRetry());
    linked = true;
    screen.retry();
    settle();
    assertEquals("CIAO", state.markedText());
    assertEquals("", state.problem());
    assertFalse(state.canRetry());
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
    if (!linked) {
      throw new UnsatisfiedLinkError();
    }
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
