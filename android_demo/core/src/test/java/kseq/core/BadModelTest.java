package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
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
    assertRefused("format version 2", FakeModel.withEntry("kseq", "{'format_version': 2}"));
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

  private void assertRefused(String words, byte[] file) {
    ByteArrayInputStream stream = new ByteArrayInputStream(file);
    Exception error = assertThrows(ModelException.class, () -> Translator.open(stream, runtime));
    assertTrue(error.getMessage(), error.getMessage().contains(words));
  }
}
