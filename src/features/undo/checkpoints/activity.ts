/**
 * The two kinds of work that a checkpoint is taken for, `Activity` and `Write`, and what undo will not cover of each.
 */

import { dirname } from 'node:path';
import { attempt } from '../../../core/errors.ts';
import { type JsonObject, mapStrings } from '../../../core/messages.ts';
import { isInside, locate, type Places, realPath } from '../../../host/paths.ts';
import type { NamedPaths } from '../../../shell/footprint.ts';
import type { NamedScan } from './named-scan.ts';
import { namesOf } from './names.ts';
import type { Call } from './pending.ts';
import type { Scanner } from './scan.ts';
import { type Change, inspect, isUnsaved, type PathState, type RawPath, rawPath } from './state.ts';
import type { Store } from './store.ts';

/** Work that may change any file. */
export interface Activity {
  kind: 'call' | 'job' | 'hook';
  /** Its command line. Empty for a plugin's or an MCP server's tool. */
  line: string;
  /** For people, with secrets masked. */
  label: string;
  /** Set once the line has been parsed. */
  named?: NamedPaths;
  /** The ignored paths that the line names, as they were before it. */
  ignored: NamedScan;
  /** What has been recorded while a call ran. */
  changes: Change[];
}

/** Work that changes only known paths, as `edit` does. `states` has each path as it was when last examined. */
export interface Write {
  states: Map<RawPath, PathState | undefined>;
  /** What has been recorded for it. */
  changes: Change[];
}

export interface Coverage {
  /** The files that the call says it will delete or move, and how large they are. */
  removed: { files: number; bytes: number };
  /** The files that have no saved copy: those that the call names, and the others. */
  unsaved: { named: RawPath[]; other: RawPath[] };
  /** Named `.git` folders, which undo never touches. */
  repositories: RawPath[];
  /** The paths outside the project that the call would delete or move. */
  outside: RawPath[];
  unscanned?: Scanner['unscanned'];
}

const MAX_ARGUMENTS = 200;
export const NOTHING_NAMED: NamedPaths = { all: [], written: [], trees: [], swept: [], removed: [] };

/** The paths that a plugin's or an MCP server's tool names: those of its arguments that could be one. */
export function pathsInArguments(args: JsonObject, places: Places): NamedPaths {
  const texts: string[] = [];
  mapStrings(args, (text) => {
    texts.push(text);
    return text;
  });
  const paths = texts.filter((text) => /^[^\0\n*?]{1,1024}$/.test(text)).slice(0, MAX_ARGUMENTS);
  return {
    ...NOTHING_NAMED,
    all: paths.map((text) => locate(places, text).path).filter((path) => !isInside(path, places.cwd)),
  };
}

/** Saves the files. The write also covers the folders that it may have to make. */
export async function writeOf(files: string[], store: Store): Promise<{ work: Write; coverage: Coverage }> {
  const isGitState = (path: RawPath): boolean => path.split(/[\\/]/).includes('.git');
  const raw = files.map(rawPath);
  const paths = new Set(raw.filter((path) => !isGitState(path)));
  for (const path of paths) if (!inspect(dirname(path))) paths.add(dirname(path));
  const states = new Map([...paths].map((path) => [path, inspect(path)]));
  await store.saveResults([...states].map(([path, after]) => ({ path, after })));
  const unsaved = { named: [...paths].filter((path) => isUnsaved(states.get(path))), other: [] };
  const coverage = { removed: { files: 0, bytes: 0 }, unsaved, repositories: raw.filter(isGitState), outside: [] };
  return { work: { states, changes: [] }, coverage };
}

/**
 * The project's files that a command writes, if its words show them all, so that no scan is needed. A file with several
 * hard links needs the scan, because writing it also changes paths that the command does not name.
 */
export function filesInsteadOfScan({ writesOnly }: NamedPaths, { project }: Places): string[] | undefined {
  const isSingle = (path: string): boolean => attempt(() => !inspect(rawPath(path))?.links) ?? false;
  const paths = writesOnly?.map((path) => realPath(path));
  return paths?.every(isSingle) ? paths.filter((path) => isInside(project, path)) : undefined;
}

/** What another run needs to know to finish the records of this work. */
export function describeRunning(activities: Activity[], writes: Write[], scanner: Scanner): Omit<Call, 'turn'> {
  return {
    root: scanner.root,
    paths: writes.flatMap(({ states }) => [...states].map(([path, before]) => ({ path, before }))),
    ...(activities.length > 0 && {
      skipped: scanner.skipped,
      commands: activities.map(({ label, kind }) => ({ label, inBackground: kind !== 'call' })),
      named: activities.flatMap(({ ignored }) => [...ignored.states]),
    }),
  };
}

export function commandCoverage(
  scanner: Scanner,
  ignored: NamedScan,
  named: NamedPaths,
  withoutCopy: RawPath[],
  foldsCase: boolean,
): Coverage {
  const [names, removes] = [namesOf(named.all, foldsCase), namesOf(named.removed, foldsCase)];
  const removed = { files: 0, bytes: 0 };
  const count = ({ type, size }: PathState, path: RawPath): void => {
    if (type === 'folder' || !removes.covers(path)) return;
    removed.files++;
    removed.bytes += size;
  };
  if (named.removed.length > 0) for (const { states } of [scanner, ignored]) states.forEach(count);
  const lost = [...withoutCopy, ...scanner.unseen, ...ignored.unseen];
  return {
    removed,
    unsaved: { named: lost.filter(names.covers), other: lost.filter((path) => !names.covers(path)) },
    repositories: [...scanner.repositories, ...ignored.repositories].filter(removes.covers),
    outside: named.outside?.map(rawPath) ?? [],
    unscanned: scanner.unscanned,
  };
}
