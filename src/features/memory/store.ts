/** Memories on disk: one Markdown file each, in three folders. */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, WeftError } from '../../core/errors.ts';
import { overwriteFile, readText } from '../../host/files.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../host/private-files.ts';
import { essence } from './essence.ts';
import { format, isSafe, loadScope, type Memory, type MemoryHost } from './files.ts';
import { updateIndex } from './index-file.ts';
import { phrase } from './phrases.ts';
import { type MemoryScope, type MemoryType, memoryFolder, SCOPES } from './scopes.ts';

export interface NewMemory extends Pick<Memory, 'scope' | 'text'> {
  /** By default that of the memory it merges with, or else `project`. */
  type?: MemoryType;
  /** The name of a memory that this one corrects: in the same scope, or in a farther one, which it then hides. */
  replaces?: string;
}

const MAX_TEXT_CHARS = 4000;
/** A name as weft shows it, alone or with its scope and type. */
const SHOWN_NAME = /^\(?(?:(repo|project|global)\/)?(.*?)(?:\.md)?\)?(?: \((repo|project|global), \w+\))?$/s;

/** Nearest first. A memory hides those of the same name in farther scopes, unless `only` asks for theirs. */
export async function loadMemories(host: MemoryHost, only?: MemoryScope): Promise<Memory[]> {
  let memories: Memory[] = [];
  for (const scope of only ? [only] : SCOPES) {
    const nearer = new Set(memories.map(({ name }) => name.toLowerCase()));
    memories = memories.concat((await loadScope(host, scope)).filter(({ name }) => !nearer.has(name.toLowerCase())));
  }
  return memories;
}

function freshName(text: string, folder: string, taken: Memory[]): string {
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  // The prefix keeps a single word from being `memory` or a name that Windows reserves.
  const stem = [...(words.length < 2 ? ['note', ...words] : words.slice(0, 6)).join('-')].slice(0, 40).join('');
  const names = new Set(taken.map(({ name }) => name.toLowerCase()));
  let name = stem;
  for (let count = 2; names.has(name) || existsSync(join(folder, `${name}.md`)); count++) name = `${stem}-${count}`;
  return name;
}

/** A memory that says the same as one in its scope, or that replaces one, takes that one's file. */
export async function saveMemory(
  host: MemoryHost,
  { scope, type: wanted, text: given, replaces }: NewMemory,
): Promise<{ memory: Memory; changed: boolean }> {
  const text = given.trim();
  if (!text || text.length > MAX_TEXT_CHARS)
    throw new WeftError(phrase('memory.badLength', { limit: MAX_TEXT_CHARS }), 'usage');
  const folder = memoryFolder(host.places, scope);
  if (!isSafe(host, scope, folder)) throw new WeftError(phrase('memory.skipped', { path: folder }));
  const neighbours = await loadScope(host, scope);
  const gist = essence(text);
  const twin =
    neighbours.find((memory) => memory.name === replaces) ?? neighbours.find((memory) => essence(memory.text) === gist);
  const type = wanted ?? twin?.type ?? 'project';
  if (twin?.text === text && twin.type === type) return { memory: twin, changed: false };

  const name = twin?.name ?? replaces ?? freshName(text, folder, await loadMemories(host));
  const memory: Memory = { name, scope, type, text, path: twin?.path ?? join(folder, `${name}.md`) };
  try {
    if (scope === 'repo') mkdirSync(folder, { recursive: true });
    else makePrivateFolder(folder);
    if (twin) overwriteFile(memory.path, Buffer.from(format(memory, await readText(memory.path))));
    else writeFileSync(memory.path, format(memory), { flag: 'wx', mode: scope === 'repo' ? undefined : PRIVATE_FILE });
    await updateIndex(host, memory, true);
  } catch (error) {
    if (!twin && codeOf(error) === 'ENOSPC') rmSync(memory.path, { force: true });
    throw new WeftError(phrase('memory.unwritable', { path: folder, detail: messageOf(error) }));
  }
  return { memory, changed: true };
}

/** By its name as any listing shows it, by its text, or by words that only one memory holds. */
export async function findMemory(host: MemoryHost, words: string, only?: MemoryScope): Promise<Memory> {
  const plain = (text: string): string => text.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
  const wanted = plain(words);
  const [, before, name, after] = SHOWN_NAME.exec(wanted) ?? [];
  const memories = wanted ? await loadMemories(host, SCOPES.find((scope) => scope === (before ?? after)) ?? only) : [];
  const matches = [
    memories.filter((memory) => [name, wanted].includes(plain(memory.name))),
    memories.filter(({ text }) => plain(text) === wanted),
    memories.filter(({ text }) => plain(text).includes(wanted)),
  ].find(({ length }) => length > 0);
  if (matches?.length === 1 && matches[0]) return matches[0];
  throw new WeftError(phrase('memory.notOne', { name: words, count: matches?.length ?? 0 }), 'usage');
}

export async function deleteMemory(host: MemoryHost, memory: Memory): Promise<void> {
  rmSync(memory.path, { force: true });
  await updateIndex(host, memory, false);
}
