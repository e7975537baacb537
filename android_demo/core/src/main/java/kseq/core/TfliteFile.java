package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;

/** Just enough of the .tflite FlatBuffer to find a metadata entry, which LiteRT's API hides. */
final class TfliteFile {
  // Field numbers in the TFLite schema.
  private static final int MODEL_BUFFERS = 4;
  private static final int MODEL_METADATA = 6;
  private static final int METADATA_NAME = 0;
  private static final int METADATA_BUFFER = 1;
  private static final int BUFFER_DATA = 0;

  private static final String CHECKSUM_KEY = "{\"crc32\": \"";
  private static final String BLANK_CHECKSUM = "00000000";

  final ByteBuffer content;

  private TfliteFile(ByteBuffer content) {
    this.content = content.order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Maps a private copy of the stream. A picked document may be a pipe or change under the
   * runtime, and an asset in an APK lacks the alignment that the weights were written for.
   */
  static TfliteFile read(InputStream stream) throws IOException {
    byte[] header = readHeader(stream); // first, so that a video is refused and not copied
    File copy = File.createTempFile("kseq", ".tflite");
    try (RandomAccessFile file = new RandomAccessFile(copy, "rw")) {
      file.write(header);
      byte[] block = new byte[1 << 16];
      for (int size; (size = stream.read(block)) != -1; ) {
        file.write(block, 0, size);
      }
      if (file.length() > Integer.MAX_VALUE) { // beyond a FlatBuffer, which is all kseq writes
        throw ModelException.foreign();
      }
      return new TfliteFile(file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length()));
    } finally {
      copy.delete(); // the mapping outlives the name
    }
  }

  private static byte[] readHeader(InputStream stream) throws IOException {
    byte[] header = new byte[8];
    try {
      new DataInputStream(stream).readFully(header);
    } catch (EOFException tooShort) {
      throw ModelException.notTflite();
    }
    if (!new String(header, 4, 4, UTF_8).equals("TFL3")) {
      throw ModelException.notTflite();
    }
    return header;
  }

  /** The text of the metadata entry called {@code name}. */
  String metadata(String name) throws ModelException {
    return UTF_8.decode(entry(name)).toString();
  }

  /** Whether the entry starts with a checksum, which older files lack. Throws if it is wrong. */
  boolean verify(String name) throws ModelException {
    String json = metadata(name);
    if (!json.startsWith(CHECKSUM_KEY)) {
      return false;
    }
    int digits = entry(name).position() + CHECKSUM_KEY.length();
    CRC32 checksum = new CRC32();
    checksum.update(slice(0, digits));
    checksum.update(BLANK_CHECKSUM.getBytes(UTF_8));
    checksum.update(slice(digits + BLANK_CHECKSUM.length(), content.capacity()));
    if (!json.startsWith(String.format("%08x", checksum.getValue()), CHECKSUM_KEY.length())) {
      throw ModelException.damaged(null);
    }
    return true;
  }

  private ByteBuffer entry(String name) throws ModelException {
    try {
      int model = follow(0);
      int entries = field(model, MODEL_METADATA);
      int count = entries == 0 ? 0 : content.getInt(follow(entries));
      for (int i = 0; i < count; i++) {
        int entry = element(entries, i);
        if (bytes(field(entry, METADATA_NAME)).equals(UTF_8.encode(name))) {
          int index = content.getInt(field(entry, METADATA_BUFFER));
          return bytes(field(element(field(model, MODEL_BUFFERS), index), BUFFER_DATA));
        }
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException pastTheEnd) {
      throw ModelException.damaged(pastTheEnd);
    }
    throw ModelException.foreign();
  }

  private int follow(int reference) {
    return reference + content.getInt(reference);
  }

  /** Where a table keeps a field, or 0 if it has none. */
  private int field(int table, int number) {
    int vtable = table - content.getInt(table);
    int slot = 4 + 2 * number;
    int offset = slot < content.getChar(vtable) ? content.getChar(vtable + slot) : 0;
    return offset == 0 ? 0 : table + offset;
  }

  private int element(int vectorField, int index) {
    return follow(follow(vectorField) + 4 + 4 * index);
  }

  private ByteBuffer bytes(int field) {
    if (field == 0) {
      return slice(0, 0);
    }
    int start = follow(field) + 4;
    return slice(start, start + content.getInt(start - 4));
  }

  private ByteBuffer slice(int start, int end) {
    ByteBuffer bytes = content.duplicate();
    bytes.limit(end).position(start);
    return bytes;
  }
}
