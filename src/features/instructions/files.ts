/** Finds and reads the instruction files of one folder. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { displayPath, isInside, type Places, realPath } from '../../host/paths.ts';
import type { Phrase } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

const STEMS = ['AGENTS', 'CLAUDE', 'TSUMUGI'];
const MAX_CHARS = 200_000;
/** A folder whose own size is above this holds thousands of names: too many to list at every start. */
const HUGE_FOLDER_BYTES = 65_536;

export interface InstructionFile {
  path: string;
  text: string;
}

export interface InstructionHost {
  places: Places;
  isHidden(path: string): boolean;
  mask(text: string): string;
  window(): number;
  warn(message: Phrase): void;
}

function namesIn(folder: string): string[] {
  try {
    if (statSync(folder).size <= HUGE_FOLDER_BYTES) {
      const names = readdirSync(folder).sort();
      return STEMS.flatMap((stem) => names.filter((name) => name.toUpperCase() === `${stem}.MD`));
    }
  } catch {
    // A folder that cannot be listed may still let its files be opened.
  }
  return STEMS.flatMap((stem) => [stem, stem[0] + stem.slice(1).toLowerCase(), stem.toLowerCase()])
    .flatMap((stem) => [`${stem}.md`, `${stem}.MD`])
    .filter((name) => existsSync(join(folder, name)));
}

/** The user's own files may link anywhere. Any other arrived with a download, and must not pull in what is private. */
function isOffLimits({ places, isHidden }: InstructionHost, folder: string, path: string): boolean {
  if (folder === places.home) return false;
  const target = realPath(path);
  const bounds = isInside(places.project, folder) ? places.project : folder;
  // A remote's address in .git/config may hold a token.
  return !isInside(bounds, target) || isInside(join(bounds, '.git'), target) || isHidden(target);
}

async function readOne(host: InstructionHost, folder: string, file: string): Promise<InstructionFile[]> {
  const path = displayPath(host.places.cwd, file);
  try {
    if (isOffLimits(host, folder, file)) {
      host.warn(phrase('instructions.offLimits', { path }));
      return [];
    }
    const text = host.mask((await readText(file)) ?? '').trim();
    // As many characters as the window has tokens: between a quarter and a third of it, for most text.
    const limit = Math.min(MAX_CHARS, host.window());
    if (text.length <= limit) return text ? [{ path, text }] : [];
    host.warn(phrase('instructions.cut', { path, limit }));
    return [{ path, text: `${text.slice(0, limit).toWellFormed()}\n[Cut here. Read the file for the rest.]` }];
  } catch (error) {
    host.warn(phrase('instructions.unreadable', { path, detail: messageOf(error) }));
    return [];
  }
}

export async function instructionsIn(host: InstructionHost, folder: string): Promise<InstructionFile[]> {
  const files: InstructionFile[] = [];
  for (const name of namesIn(folder)) files.push(...(await readOne(host, folder, join(folder, name))));
  return files;
}
