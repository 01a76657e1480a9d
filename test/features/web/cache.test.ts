import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cachedPage, cachePage, secondsToKeep } from '../../../src/features/web/cache.ts';
import { workspace } from '../../support/index.ts';

const url = new URL('https://docs.test/');
const page = { url: url.href, text: 'words' };

function stored(seconds: number) {
  const folder = workspace().path('web');
  cachePage(folder, url, page, seconds);
  return { folder, file: join(folder, readdirSync(folder)[0]!) };
}

test('a page is kept as long as its server allows, and a quarter of an hour at most', () => {
  const headers = ['no-store', 'no-cache, max-age=60', 'max-age=60', 'max-age=86400', ''];
  expect(headers.map(secondsToKeep)).toEqual([0, 0, 60, 900, 900]);
});

test('a page is served only until it expires', () => {
  expect([600, -1].map((seconds) => cachedPage(stored(seconds).folder, url))).toEqual([page, undefined]);
});

test('only the user can read a stored page', () => {
  expect(statSync(stored(600).file).mode & 0o777).toBe(0o600);
});

test('old pages are removed when another is stored', () => {
  const { folder, file } = stored(600);
  utimesSync(file, 0, 0);
  cachePage(folder, new URL('https://docs.test/other'), page, 600);
  expect(readdirSync(folder)).toHaveLength(1);
});
