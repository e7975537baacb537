package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/** Files that hold nothing but a metadata entry. */
public final class FakeModel {
  public static final int ENTRY_START = 108;
  public static final int FULL_BYTES = 32;
  public static final int SHORT_BYTES = 8;
  public static final String FULL = signature("translate", FULL_BYTES, 64);
  public static final String BOTH = FULL + "," + signature("translate_short", SHORT_BYTES, 6);

  private FakeModel() {}

  public static byte[] file(String languages, String signatures) {
    String json = "{'format_version': 1, 'languages': %s, 'signatures': {%s}}";
    return withEntry("kseq", String.format(json, languages, signatures));
  }

  /** A file with the full signature, whose metadata starts with {@code keys}. */
  public static byte[] withKeys(String keys) {
    return withEntry("kseq", "{" + keys + ", 'signatures': {" + FULL + "}}");
  }

  public static byte[] withChecksum() {
    byte[] file = withKeys("'crc32': '00000000', 'format_version': 1");
    CRC32 checksum = new CRC32();
    checksum.update(file);
    byte[] digits = String.format("%08x", checksum.getValue()).getBytes(UTF_8);
    System.arraycopy(digits, 0, file, ENTRY_START + 11, digits.length);
    return file;
  }

  public static String signature(String name, int textSize, int translationSize) {
    return "'" + name + "': {'inputs': {'text': {'shape': [" + textSize + "]}},"
        + " 'outputs': {'translation': {'shape': [" + translationSize + "]}}}";
  }

  /** A FlatBuffer written field by field. {@code name} has four letters. */
  public static byte[] withEntry(String name, String json) {
    byte[] data = json.replace('\'', '"').getBytes(UTF_8);
    ByteBuffer file = ByteBuffer.allocate(ENTRY_START + data.length).order(ByteOrder.LITTLE_ENDIAN);
    file.putInt(28).put("TFL3".getBytes(UTF_8));
    shorts(file, 18, 12, 0, 0, 0, 0, 4, 0, 8, 0); // 8: the model's vtable
    file.putInt(20).putInt(8).putInt(12); // 28: the model
    file.putInt(1).putInt(52); // 40: its buffers
    file.putInt(1).putInt(12); // 48: its metadata
    shorts(file, 8, 12, 4, 8); // 56: the entry's vtable
    file.putInt(8).putInt(8).putInt(0); // 64: the entry
    file.putInt(4).put(name.getBytes(UTF_8)).putInt(0); // 76: its name
    shorts(file, 6, 8, 4, 0); // 88: the buffer's vtable
    file.putInt(8).putInt(4); // 96: the buffer
    return file.putInt(data.length).put(data).array(); // 104: its data
  }

  private static void shorts(ByteBuffer file, int... values) {
    for (int value : values) {
      file.putShort((short) value);
    }
  }
}
