// The JSON that a kseq .tflite carries about itself. LiteRT.js has no call that reads it.

const FORMAT_VERSION = 1;
// Field numbers in TensorFlow Lite's FlatBuffers schema
const MODEL = { buffers: 4, metadata: 6 };
const METADATA = { name: 0, buffer: 1 };
const BUFFER = { data: 0 };

export const DAMAGED = "The file is truncated or damaged. Copy or export it again.";

const decode = (bytes) => new TextDecoder().decode(bytes);

/** The metadata in a file's ArrayBuffer. Throws, in words for the user, if it cannot be used. */
export function readMetadata(content) {
  if (decode(content.slice(4, 8)) !== "TFL3") {
    throw new Error("The file is not a .tflite model. “kseq export” writes one.");
  }
  let metadata;
  try {
    metadata = findEntry(content, "kseq");
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  if (!Number.isInteger(metadata?.format_version)) {
    throw new Error("The file is a .tflite model, but not one that kseq exported.");
  }
  if (metadata.format_version > FORMAT_VERSION) {
    throw new Error(
      `The file has format version ${metadata.format_version}, and this page reads up to ` +
        `${FORMAT_VERSION}. Use the page from a newer kseq.`,
    );
  }
  return metadata;
}

// Every read is bounds-checked by DataView or Uint8Array, so a short file throws.
function findEntry(content, name) {
  const view = new DataView(content);
  const uint32 = (at) => view.getUint32(at, true);
  const follow = (at) => at + uint32(at);
  const bytes = (at) => new Uint8Array(content, follow(at) + 4, uint32(follow(at)));
  const item = (at, index) => follow(follow(at) + 4 + 4 * index);
  // Where a table keeps a field, or 0 if it has none
  const field = (table, number) => {
    const vtable = table - view.getInt32(table, true);
    const slot = 4 + 2 * number;
    const offset = slot < view.getUint16(vtable, true) ? view.getUint16(vtable + slot, true) : 0;
    return offset && table + offset;
  };

  const model = follow(0);
  const entries = field(model, MODEL.metadata);
  const count = entries && uint32(follow(entries));
  for (let index = 0; index < count; index++) {
    const entry = item(entries, index);
    if (decode(bytes(field(entry, METADATA.name))) === name) {
      const buffer = item(field(model, MODEL.buffers), uint32(field(entry, METADATA.buffer)));
      return JSON.parse(decode(bytes(field(buffer, BUFFER.data))));
    }
  }
  return null;
}
