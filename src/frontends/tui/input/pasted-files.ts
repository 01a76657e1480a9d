/** Files that reach the input without being typed: an image from the clipboard, and paths that were dropped on it. */

import { existsSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../../core/errors.ts';
import { displayPath } from '../../../host/paths.ts';
import { makePrivateFolder, newId, PRIVATE_FILE } from '../../../host/private-files.ts';
import type { App } from '../../../runtime/app.ts';
import { mentionOf } from './completion.ts';

const MAX_DROP_CHARS = 4000;
/** Terminals put a dropped path in quotes, or a backslash before each space. */
const WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g;

function unquoted(word: string): string {
  if (process.platform === 'win32') return word.replace(/^(['"])(.*)\1$/, '$2');
  return word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
}

function existingPath(word: string): string | undefined {
  const path = word.startsWith('file://') ? attempt(() => fileURLToPath(word)) : word;
  // A path with one slash could be a command, such as `/init`.
  return path && isAbsolute(path) && /.[\\/]./.test(path) && existsSync(path) ? path : undefined;
}

/** The mentions for a paste that is nothing but the paths of files. */
export function droppedMentions(pasted: string, cwd: string): string | undefined {
  if (pasted.length > MAX_DROP_CHARS) return undefined;
  const whole = existingPath(pasted.trim());
  const paths = whole ? [whole] : (pasted.match(WORD) ?? []).map((word) => existingPath(unquoted(word)));
  if (paths.length === 0 || !paths.every((path) => path !== undefined)) return undefined;
  return paths.map((path) => mentionOf(displayPath(cwd, path))).join('');
}

/** Saves the clipboard's image where the model may read it, and gives its mention. Nothing if there is no image. */
export async function pastedImageMention({ platform, session }: App): Promise<string | undefined> {
  const image = await (await import('./clipboard.ts')).clipboardImage(platform);
  if (!image) return undefined;
  const path = join(makePrivateFolder(session.outputsFolder), `pasted-${newId()}.png`);
  writeFileSync(path, image, { mode: PRIVATE_FILE });
  return mentionOf(path);
}
