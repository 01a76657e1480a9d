/** Each folder's `MEMORY.md`: weft's links to the memories, among whatever people write there. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { overwriteFile, readBytes, readText } from '../../host/files.ts';
import { PRIVATE_FILE } from '../../host/private-files.ts';
import { detectCodec, UTF8 } from '../../host/text.ts';
import { filesOf, isSafe, type Memory, type MemoryHost } from './files.ts';
import { type MemoryScope, memoryFolder, SCOPES } from './scopes.ts';

const MAX_BYTES = 8_000_000;

const indexPath = (host: MemoryHost, scope: MemoryScope): string | undefined =>
  filesOf(host, scope, /^memory\.md$/i)[0]?.path;

/**
 * The text that people wrote in the `MEMORY.md` files, nearest scope first. The links that weft added are left out,
 * since the memories themselves are recalled.
 */
export async function loadIndexNotes(host: MemoryHost): Promise<string> {
  const paths = SCOPES.flatMap((scope) => indexPath(host, scope) ?? []);
  const texts = await Promise.all(paths.map((path) => readText(path, MAX_BYTES)));
  return texts
    .map((text = '') => text.replace(/^[-*] \[(.+)\]\(\1\.md\) *$\n?/gm, '').trim())
    .filter(Boolean)
    .join('\n\n');
}

/**
 * Removes the link from a line. A line that held only the link is removed; any other keeps its words, with the link's
 * text.
 */
function unlink(line: string, target: string): string {
  const end = line.indexOf(target);
  const start = line.lastIndexOf('[', end);
  if (end < 0 || start < 0) return line;
  const [before, after] = [line.slice(0, start), line.slice(end + target.length)];
  return /^[-*+\s]*$/.test(before + after) ? '' : before + line.slice(start + 1, end) + after;
}

/** Adds or removes one link, and keeps all else, the encoding and the line endings too. */
export async function updateIndex(host: MemoryHost, { scope, name }: Memory, listed: boolean): Promise<void> {
  const path = indexPath(host, scope) ?? join(memoryFolder(host.places, scope), 'MEMORY.md');
  if (!isSafe(host, scope, path)) return;
  const bytes = readBytes(path, MAX_BYTES) ?? Buffer.alloc(0);
  const codec = (await detectCodec(bytes)) ?? UTF8;
  const text = codec.decode(bytes.subarray(codec.bom.length));
  const target = `](${name}.md)`;
  if (text.includes(target) === listed) return;
  if (listed) {
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const added = `${text && !text.endsWith('\n') ? newline : ''}- [${name}${target}${newline}`;
    appendFileSync(path, codec.encode(added), { mode: scope === 'repo' ? undefined : PRIVATE_FILE });
  } else {
    const rest = text.replace(/.+\r?\n?/g, (line) => unlink(line, target));
    overwriteFile(path, Buffer.concat([codec.bom, codec.encode(rest)]));
  }
}
