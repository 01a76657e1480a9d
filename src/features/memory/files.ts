/** Which files of a scope's folder may be read, and how one memory's file is laid out. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { readStart } from '../../host/files.ts';
import { isInside, type Places, realPath } from '../../host/paths.ts';
import { decodeText } from '../../host/text.ts';
import type { Phrase } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { type MemoryScope, type MemoryType, memoryFolder, TYPES } from './scopes.ts';

export interface Memory {
  name: string;
  scope: MemoryScope;
  type: MemoryType;
  text: string;
  path: string;
}

export interface MemoryHost {
  places: Places;
  isHidden(path: string): boolean;
  warn(message: Phrase): void;
}

const FORMAT_VERSION = 1;
const HEADER = /^\s*---[ \t]*\n(\s*(?:[\w-]+:|#).*?\n)?---[ \t]*(?:\n|$)/s;
const TYPE = /^([ \t]*type:[ \t]*["']?)(\w*)/im;
/** The buffer that each memory is read into. Of a longer file only the start is read. */
const scratch = Buffer.allocUnsafe(16_384);

/**
 * A repository may come from anyone, so a link among its memories must not lead outside the project, into `.git`, or to
 * a file that the model may not read.
 */
export function isSafe({ places, isHidden }: MemoryHost, scope: MemoryScope, path: string): boolean {
  if (scope !== 'repo') return true;
  const real = realPath(path);
  return isInside(places.project, real) && !isInside(join(places.project, '.git'), real) && !isHidden(real);
}

/** The files of a scope whose names match and that are safe to load. */
export function filesOf(host: MemoryHost, scope: MemoryScope, names: RegExp): { name: string; path: string }[] {
  const folder = memoryFolder(host.places, scope);
  const stays = (path: string): boolean => {
    const safe = isSafe(host, scope, path);
    if (!safe) host.warn(phrase('memory.skipped', { path }));
    return safe;
  };
  const leadsToFile = (path: string): boolean => existsSync(path) && statSync(path).isFile() && stays(path);
  // Started in the home folder, the repository's scope is the global one.
  if (!existsSync(folder) || (scope === 'repo' && folder === memoryFolder(host.places, 'global')) || !stays(folder))
    return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => names.test(entry.name) && (entry.isFile() || leadsToFile(folder + sep + entry.name)))
    .map(({ name }) => ({ name, path: folder + sep + name }));
}

/** Reads the header's `type` and `description` by pattern, because a YAML parser is too slow for thousands of files. */
function parse(content: string): Pick<Memory, 'type' | 'text'> {
  const header = HEADER.exec(content);
  const fields = header?.[1] ?? '';
  const type = TYPE.exec(fields)?.[2]?.toLowerCase();
  const text = content.slice(header?.[0].length).trim() || /^description: *(["']?)(.*?)\1 *$/im.exec(fields)?.[2] || '';
  return { type: TYPES.find((known) => known === type) ?? 'project', text };
}

/** The content of a memory's file. If it replaces the content `before`, the other fields of that header are kept. */
export function format({ type, text }: Memory, before = ''): string {
  const fields = HEADER.exec(before)?.[1] ?? `version: ${FORMAT_VERSION}\n`;
  return `---\n${TYPE.test(fields) ? fields.replace(TYPE, `$1${type}`) : `type: ${type}\n${fields}`}---\n\n${text}\n`;
}

export async function loadScope(host: MemoryHost, scope: MemoryScope): Promise<Memory[]> {
  const memories: Memory[] = [];
  for (const { name, path } of filesOf(host, scope, /^(?!memory\.md$).+\.md$/i)) {
    try {
      const size = readStart(path, scratch).length;
      const utf8 = scratch.toString('utf8', 0, size);
      const content = /[\0\ufffd]/.test(utf8) ? await decodeText(Buffer.from(scratch.subarray(0, size))) : utf8;
      if (content === undefined) throw new Error('not text; save it as UTF-8');
      const { type, text } = parse(content.replace(/\r\n?/g, '\n'));
      if (text) memories.push({ name: name.slice(0, -3), scope, type, text, path });
    } catch (error) {
      host.warn(phrase('memory.unreadable', { detail: `${path}: ${messageOf(error)}` }));
    }
  }
  return memories;
}
