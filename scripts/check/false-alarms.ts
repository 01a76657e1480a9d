// Masks ordinary code and lock files, and prints whatever is taken for a secret.
// Usage: npx tsx scripts/check/false-alarms.ts [FOLDER...]   (by default node_modules and package-lock.json)
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findByShape } from '../../src/features/secrets/shapes.ts';

const TEXT = /\.([cm]?[jt]sx?|json|md|py|pyi|[ch]|[ch]pp|go|rs|rb|java|sh|ya?ml|toml|ini|cfg|xml|html|css|lock|sum)$/;
const MAX_FILE_BYTES = 10_000_000;

function* filesIn(path: string): Generator<string> {
  if (statSync(path).isFile()) return yield path;
  for (const entry of readdirSync(path, { withFileTypes: true })) {
    if (entry.isDirectory() || (entry.isFile() && TEXT.test(entry.name))) yield* filesIn(join(path, entry.name));
  }
}

for (const root of process.argv.length > 2 ? process.argv.slice(2) : ['node_modules', 'package-lock.json']) {
  let [bytes, found, ms] = [0, 0, 0];
  for (const path of filesIn(root)) {
    if (statSync(path).size > MAX_FILE_BYTES) continue;
    const text = readFileSync(path, 'utf8');
    const began = performance.now();
    const spans = findByShape(text);
    ms += performance.now() - began;
    bytes += Buffer.byteLength(text);
    found += spans.length;
    for (const { start, end } of spans)
      console.log(`${path}: ${JSON.stringify(text.slice(Math.max(0, start - 40), Math.min(end, start + 60)))}`);
  }
  console.log(`${root}: ${found} masked in ${(bytes / 1e6).toFixed(1)} MB, at ${Math.round(bytes / 1e3 / ms)} MB/s`);
}
