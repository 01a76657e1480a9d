/** Pages as text, kept for a few minutes so that paging and a second look cost no request. Failures cost only the cache. */

import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE } from '../../host/private-files.ts';
import { readRecord } from '../../host/records.ts';
import { sha256 } from '../../host/sha256.ts';

const VERSION = 1;
const LONGEST_S = 15 * 60;

export interface Page {
  /** After redirects within the host. */
  url: string;
  text: string;
}

function fileOf(folder: string, url: URL): string {
  return join(folder, `${sha256(url.href)}.json`);
}

export function secondsToKeep(cacheControl: string): number {
  if (/no-(store|cache)/i.test(cacheControl)) return 0;
  const maxAge = Number(/max-age=(\d+)/i.exec(cacheControl)?.[1] ?? Infinity);
  return Math.min(maxAge, LONGEST_S);
}

export function cachedPage(folder: string, url: URL): Page | undefined {
  const { expires = 0, page } = readRecord<{ expires: number; page: Page }>(fileOf(folder, url), VERSION);
  return Date.now() < expires ? page : undefined;
}

export function cachePage(folder: string, url: URL, page: Page, seconds: number): void {
  if (seconds === 0) return;
  try {
    for (const name of readdirSync(makePrivateFolder(folder))) {
      const path = join(folder, name);
      if (Date.now() - statSync(path).mtimeMs > LONGEST_S * 1000) rmSync(path);
    }
    const entry = { version: VERSION, expires: Date.now() + seconds * 1000, page };
    writeFileSync(fileOf(folder, url), JSON.stringify(entry), { mode: PRIVATE_FILE });
  } catch {}
}
