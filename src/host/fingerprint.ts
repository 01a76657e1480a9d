const FNV = {
  32: { start: 0x811c9dc5n, prime: 0x01000193n },
  64: { start: 0xcbf29ce484222325n, prime: 0x100000001b3n },
};

/**
 * A short hexadecimal name for a text, by FNV-1a. It is not secure, but `node:crypto` would add milliseconds to every
 * start. Project folders and the masks in stored sessions are named by it, so its results must never change.
 */
export function fingerprint(text: string, bits: keyof typeof FNV = 64): string {
  const { start, prime } = FNV[bits];
  let hash = start;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(bits, (hash ^ BigInt(byte)) * prime);
  return hash.toString(16).padStart(bits / 4, '0');
}
