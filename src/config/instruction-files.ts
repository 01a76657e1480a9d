/** Finds the instruction files of a folder, and the files that they import. Trust and the prompt both depend on it. */
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { readText } from '../host/files.ts';
import { Finder } from '../host/finder.ts';
import { mapProse } from '../host/markdown-files.ts';
import { ancestors, isInside, locate, type Places, realPath, type Target } from '../host/paths.ts';

/** In the order that they are sent, so that the more personal file has the last word. */
const NAMES = [
  '.github/copilot-instructions.md',
  '.cursorrules',
  'GEMINI.md',
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'TSUMUGI.md',
  'CLAUDE.local.md',
];
const RULE_FOLDERS = ['.github/instructions', '.cursor/rules', '.claude/rules'];
const MAX_RULE_ENTRIES = 1000;
/** The most files that are read for one folder, with their imports. */
export const MAX_FILES = 500;
/**
 * A path ends with a Markdown file's extension, or else at a space, a closing bracket, a quote or punctuation, and
 * never with a full stop.
 */
const IMPORT =
  /(?<![a-z\d@./-])@((?:\\ |[^\s#*"'<>@`]){1,1000}?\.mdc?(?![a-z\d/]|[._-][a-z\d])|(?:\\ |[^\s#*"'<>)\],;|、。，；：）」]){1,1000}(?<![.:!?]))/;
/** HTML comments are matched too, so that an import inside one is skipped. */
const COMMENT_OR_IMPORT = new RegExp(`<!--(?:(?!<!--).)*?-->|${IMPORT.source}`, 'gis');

/** The Markdown files in a folder of rules and below it. Links are followed, each folder once. */
export function rulesIn(root: string): string[] {
  const [queue, seen, files] = [[root], new Set<string>(), [] as string[]];
  for (const path of queue) {
    if (/\.mdc?$/i.test(path)) files.push(path);
    else if (queue.length < MAX_RULE_ENTRIES && !seen.has(realPath(path))) {
      seen.add(realPath(path));
      for (const name of attempt(() => readdirSync(path).sort()) ?? [])
        if (!name.startsWith('.')) queue.push(join(path, name));
    }
  }
  return files;
}

/** `rules` are the files whose header may tie them to certain paths. */
export function instructionFilesIn(
  { home, userHome }: Places,
  folder: string,
  find = new Finder(),
): { files: string[]; rules: string[] } {
  // Folders such as `~/.claude` hold another agent's personal instructions, which only `weft import` reads.
  const locateAll = (name: string): string[] =>
    name.includes('/') && folder === userHome ? [] : find.all(folder, name);
  const overridden = find.all(folder, 'AGENTS.override.md').length > 0;
  return {
    files: NAMES.filter((name) => !(overridden && name === 'AGENTS.md')).flatMap(locateAll),
    rules: (folder === home ? ['rules'] : RULE_FOLDERS).flatMap(locateAll).flatMap(rulesIn),
  };
}

/** Rebuilds the text with each `@path` outside code passed through `change`, together with the file that it names. */
function mapImports(
  { userHome }: Pick<Places, 'userHome'>,
  file: string,
  text: string,
  change: (path: string, target?: Target) => string | undefined,
): string {
  if (!text.includes('@')) return text;
  // A linked file may have been written for either of its two places.
  const folders = [...new Set([dirname(file), dirname(realPath(file))])];
  let count = 0;
  return mapProse(text, (prose) =>
    prose.replace(COMMENT_OR_IMPORT, (all, written?: string) => {
      if (!written || ++count > MAX_FILES) return all;
      const path = written.replaceAll('\\ ', ' ').replaceAll('\\', '/');
      const targets = folders.flatMap((cwd) => attempt(() => locate({ cwd, userHome }, path)) ?? []);
      const isFile = (target: Target): boolean | undefined =>
        attempt(() => statSync(target.path, { throwIfNoEntry: false })?.isFile());
      return change(path, targets.find(isFile)) ?? all;
    }),
  );
}

/** `missing` are the imports that look like a document and name no file. */
export function importsOf(
  places: Pick<Places, 'userHome'>,
  file: string,
  text: string,
): { found: Target[]; missing: string[] } {
  const [found, missing]: [Target[], string[]] = [[], []];
  mapImports(places, file, text, (path, target) => {
    if (target) found.push(target);
    else if (/\.mdc?$/i.test(path)) missing.push(path);
    return undefined;
  });
  return { found, missing };
}

/** The text with absolute imports, for a copy that will lie in another folder. */
export function anchorImports(places: Places, file: string, text: string): string {
  return mapImports(places, file, text, (_path, target) => target && `@${target.named.replaceAll(' ', '\\ ')}`);
}

/** The files outside the project that its instructions for the working folder import. None of them is read. */
export async function outsideImports(places: Places, find: Finder): Promise<string[]> {
  const inside = (path: string): boolean => isInside(places.project, realPath(path));
  const folders = ancestors(places.cwd).filter((folder) => isInside(places.project, folder) && folder !== places.home);
  const queue = new Set(
    folders.flatMap((folder) => Object.values(instructionFilesIn(places, folder, find)).flat()).filter(inside),
  );
  const outside = new Set<string>();
  for (const file of queue) {
    const text = (await readText(file).catch(() => '')) ?? '';
    for (const { path, named } of importsOf(places, file, text).found) {
      if (!isInside(places.project, path)) outside.add(path);
      else if (queue.size < MAX_FILES) queue.add(named);
    }
  }
  return [...outside];
}
