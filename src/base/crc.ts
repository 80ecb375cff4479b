// CRC-32, which guards all stored data against damage.
/** Slicing-by-8: row n gives the effect of a byte that n more bytes follow, so that eight are taken at once. */
const TABLE = new Int32Array(8 * 256);
for (let i = 0; i < TABLE.length; i++) {
  let crc = i < 256 ? i : TABLE[i - 256];
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  TABLE[i] = crc;
}

const fourBytes = (word: number, rows: number): number =>
  TABLE[rows + 768 + (word & 255)] ^
  TABLE[rows + 512 + ((word >> 8) & 255)] ^
  TABLE[rows + 256 + ((word >> 16) & 255)] ^
  TABLE[rows + (word >>> 24)];

/** The CRC-32 of zip and PNG. `before` is that of any bytes that came first. */
export function crc32(bytes: Uint8Array, before = 0): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~before;
  let i = 0;
  for (; i + 8 <= bytes.length; i += 8) {
    crc = fourBytes(crc ^ view.getInt32(i, true), 1024) ^ fourBytes(view.getInt32(i + 4, true), 0);
  }
  for (; i < bytes.length; i++) crc = TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc;
}
