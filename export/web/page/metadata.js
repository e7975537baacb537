// The JSON that a kseq .tflite carries about itself. LiteRT.js has no call that reads it.

const FORMAT_VERSION = 2;
const CHECKSUM = { offset: '{"crc32": "'.length, digits: 8 }; // in the entry
// Field numbers in TensorFlow Lite's FlatBuffers schema
const MODEL = { buffers: 4, metadata: 6 };
const METADATA = { name: 0, buffer: 1 };
const BUFFER = { data: 0 };

export const DAMAGED = "The file is truncated or damaged. Copy or export it again.";

const decode = (bytes) => new TextDecoder().decode(bytes);

/** An ArrayBuffer, a Uint8Array or Node's Buffer as bytes, without a copy. */
export const asBytes = (content) => (ArrayBuffer.isView(content) ? content : new Uint8Array(content));

/** The metadata in a file's content. Throws, in words for the user, if the file cannot be used. */
export function readMetadata(content) {
  const file = asBytes(content);
  if (decode(file.subarray(4, 8)) !== "TFL3") {
    throw new Error("The file is not a .tflite model. “kseq export” writes one.");
  }
  let entry, metadata;
  try {
    entry = findEntry(file, "kseq");
    metadata = entry && JSON.parse(decode(entry));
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
  if ("crc32" in metadata && metadata.crc32 !== checksum(file, entry)) throw new Error(DAMAGED);
  return metadata;
}

/** zlib's CRC-32 of the file in hex, with the stored checksum's own digits taken as zeros. */
function checksum(file, entry) {
  const table = Int32Array.from({ length: 256 }, (_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
  });
  const start = entry.byteOffset - file.byteOffset + CHECKSUM.offset;
  const zeros = new TextEncoder().encode("0".repeat(CHECKSUM.digits));
  let crc = -1;
  for (const part of [file.subarray(0, start), zeros, file.subarray(start + zeros.length)]) {
    for (let at = 0; at < part.length; at++) crc = (crc >>> 8) ^ table[(crc ^ part[at]) & 255];
  }
  return (~crc >>> 0).toString(16).padStart(CHECKSUM.digits, "0");
}

// DataView checks the bounds of every read, so a short file throws.
function findEntry(file, name) {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const uint32 = (at) => view.getUint32(at, true);
  const follow = (at) => at + uint32(at);
  const bytes = (at) => file.subarray(follow(at) + 4, follow(at) + 4 + uint32(follow(at)));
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
      return bytes(field(buffer, BUFFER.data));
    }
  }
  return null;
}
