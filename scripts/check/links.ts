/** Checks that each link in the manual leads to a file that exists, and to a heading in it. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));

const proseOf = (path: string): string => readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them from the headings. */
function anchorsOf(path: string): string[] {
  return [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

const pages = ['.', 'docs', 'bench/race'].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : [])),
);
for (const page of pages) {
  for (const [link, file, anchor] of proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)) {
    const target = file ? join(dirname(page), file) : page;
    // An anchor that two headings share leads to the first, which need not be the one that was meant.
    if (existsSync(target) && (!anchor || anchorsOf(target).filter((one) => one === anchor).length === 1)) continue;
    console.error(`${page}: ${link} leads nowhere, or to more than one heading`);
    process.exitCode = 1;
  }
}
