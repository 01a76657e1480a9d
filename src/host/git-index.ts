/** Reads git's index directly, in versions 2 to 4. */

/** An index entry starts with ten 32-bit fields of stat data, followed by its object id. */
export const INDEX_FIELD = { ctime: 0, mtime: 8, size: 36, id: 40 };
const EXTENDED_FLAG = 0x4000;

/** `visit` gets each entry's offset, and its path with one character for each byte. */
export function forEachIndexEntry(index: Buffer, idBytes: number, visit: (name: string, at: number) => void): void {
  const version = index.readUInt32BE(4);
  let name = '';
  for (let left = index.readUInt32BE(8), at = 12; left > 0; left--) {
    const flags = at + INDEX_FIELD.id + idBytes;
    let start = flags + (index.readUInt16BE(flags) & EXTENDED_FLAG ? 4 : 2);
    let dropped = name.length;
    if (version === 4) {
      dropped = index.readUInt8(start) & 0x7f;
      while (index.readUInt8(start++) & 0x80) dropped = ((dropped + 1) << 7) | (index.readUInt8(start) & 0x7f);
    }
    const end = index.indexOf(0, start);
    if (end < 0) break;
    name = name.slice(0, name.length - dropped) + index.toString('latin1', start, end);
    visit(name, at);
    at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7);
  }
}

/** A time of the entry at that offset, in milliseconds. */
export function indexTime(index: Buffer, at: number, time: 'ctime' | 'mtime'): number {
  return index.readUInt32BE(at + INDEX_FIELD[time]) * 1000 + index.readUInt32BE(at + INDEX_FIELD[time] + 4) / 1e6;
}
