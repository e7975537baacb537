package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.Test;

public class BadModelTest {
  private static final byte[] GOOD = FakeModel.file("null", FakeModel.FULL);

  private Runner.Factory runtime = model -> new FakeRunner();

  @Test
  public void namesAnotherKindOfFile() {
    assertRefused("not a .tflite", new byte[0]);
    assertRefused("not a .tflite", "Ciao\tHello\n".getBytes(UTF_8));
  }

  @Test
  public void namesAForeignModel() {
    assertRefused("not one that kseq exported", FakeModel.withEntry("else", "{}"));
  }

  @Test
  public void namesANewerFormatBeforeReadingTheRest() {
    assertRefused("format version 3", FakeModel.withEntry("kseq", "{'format_version': 3}"));
  }

  @Test
  public void namesAFileCutAnywhere() {
    for (int size = 8; size < GOOD.length; size++) {
      assertRefused("truncated or damaged", Arrays.copyOf(GOOD, size));
    }
  }

  @Test
  public void namesDamagedMetadata() {
    assertRefused("damaged", FakeModel.withEntry("kseq", "{'format_version"));
    assertRefused("damaged", FakeModel.file("null", ""));
    assertRefused("damaged", FakeModel.file("null", FakeModel.signature("translate", -1, 8)));
    assertRefused("damaged", FakeModel.file("null", FakeModel.signature("translate", 8, 1 << 30)));
  }

  @Test
  public void namesAFileThatTheRuntimeRefuses() {
    runtime =
        model -> {
          throw new IllegalArgumentException();
        };
    assertRefused("damaged", GOOD);
  }

  @Test
  public void refusesAnyChangeAfterAChecksum() throws IOException {
    Translator.open(new ByteArrayInputStream(FakeModel.withChecksum()), runtime);
    for (int place = FakeModel.ENTRY_START + 11; place < FakeModel.withChecksum().length; place++) {
      byte[] file = FakeModel.withChecksum();
      file[place] ^= 1;
      assertRefused("damaged", file);
    }
  }

  @Test
  public void blamesTheRuntimeThatRefusesAnIntactFile() {
    runtime =
        model -> {
          throw new IllegalArgumentException("no such op");
        };
    assertRefused("LiteRT cannot run it: no such op", FakeModel.withChecksum());
  }

  @Test
  public void namesAMissingNativeLibrary() {
    runtime =
        model -> {
          throw new UnsatisfiedLinkError();
        };
    assertRefused("native library", GOOD);
  }

  @Test
  public void opensOrRefusesAFileWithRandomDamage() throws IOException {
    Random random = new Random(0);
    int refused = 0;
    for (int trial = 0; trial < 1000; trial++) {
      byte[] file = FakeModel.file("['it', 'en']", FakeModel.BOTH);
      file[random.nextInt(file.length)] = (byte) random.nextInt();
      try {
        Translator.open(new ByteArrayInputStream(file), runtime).translate("Ciao");
      } catch (ModelException expected) {
        refused++;
      }
    }
    assertTrue(refused > 500);
  }

  private void assertRefused(String words, byte[] file) {
    ByteArrayInputStream stream = new ByteArrayInputStream(file);
    Exception error = assertThrows(ModelException.class, () -> Translator.open(stream, runtime));
    assertTrue(error.getMessage(), error.getMessage().contains(words));
  }
}
