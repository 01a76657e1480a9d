/** `weft -w`: runs the rest of the command line in a copy of the project. */

import { existsSync } from 'node:fs';
import { WeftError } from '../../core/errors.ts';
import { findPlaces, locate, workingFolder } from '../../host/paths.ts';
import { detectPlatform } from '../../host/platform.ts';
import { printError } from '../../host/stdio.ts';
import { type Language, type Phrase, translate } from '../../i18n/index.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import {
  type Copy,
  copyNamed,
  cwdIn,
  findCopy,
  type Host,
  holdCopy,
  isComplete,
  latestName,
  rememberLatest,
} from './copies.ts';
import { createCopy, freshName, surveyProject } from './create.ts';
import { phrase } from './phrases.ts';
import { namePaths, removeIfEmpty } from './status.ts';

async function openCopy(host: Host, name: string, say: (message: Phrase) => void): Promise<Copy> {
  if (existsSync(copyNamed(host.places, name).folder)) {
    const copy = findCopy(host.places, name);
    if (!isComplete(copy)) throw new WeftError(phrase('worktree.incomplete', { name }), 'usage');
    return copy;
  }
  const { copy, unreadable } = await createCopy(host, name, await surveyProject(host));
  if (unreadable.length > 0) say(phrase('worktree.unreadable', { paths: namePaths(unreadable) }));
  return copy;
}

/**
 * Opens the copy of that name, or makes it, under a fresh name if none is given. `leave` removes it again unless it
 * holds work.
 */
export async function enterCopy(
  host: Host,
  given: string | undefined,
  say: (message: Phrase) => void,
  lang: Language,
): Promise<{ cwd: string; leave(): Promise<void> }> {
  const { places } = host;
  const { name } = copyNamed(places, given ?? freshName(host, 'work'));
  const release = holdCopy(places, name);
  const copy = await openCopy(host, name, say).catch((error: unknown) => {
    release();
    throw error;
  });
  rememberLatest(places, name);
  say(phrase('worktree.entered', { name, path: copy.files }));
  async function leave(): Promise<void> {
    const work = await removeIfEmpty(host, copy).finally(release);
    const held = work.map((one) => translate(one, lang)).join('; ');
    if (held) say(phrase('worktree.kept', { name, work: held }));
    else if (!existsSync(copy.folder)) say(phrase('worktree.cleaned', { name }));
  }
  return { cwd: cwdIn(places, copy.files), leave };
}

export async function inWorktree(invocation: Invocation, run: () => Promise<number>): Promise<number> {
  const places = findPlaces(workingFolder(), process.env);
  const host = { places, platform: detectPlatform({ ...process.env }) };
  const say = (message: Phrase): void => printError(translate(message, invocation.lang));
  const continues = invocation.has('continue') || invocation.has('resume');
  const name = invocation.text('worktree') ?? (continues ? latestName(places) : undefined);
  // Relative paths on the command line were given for the folder that weft is about to leave, so they become absolute.
  const overrides = invocation.overrides();
  const addDirs = overrides.addDirs?.map((folder) => locate(places, folder).named);
  const { text } = invocation;
  invocation.text = (flag) => {
    const value = text(flag);
    // The schema may be a file or JSON text, and only a file has a path to keep.
    const schemaFile = flag === 'output-schema' && value && locate(places, value).named;
    return schemaFile && existsSync(schemaFile) ? schemaFile : value;
  };
  invocation.overrides = () => ({ ...overrides, addDirs });
  if (process.env.WEFT_HOME) process.env.WEFT_HOME = places.home;

  const { cwd, leave } = await enterCopy(host, name, say, invocation.lang);
  process.chdir(cwd);
  try {
    return await run();
  } finally {
    process.chdir(existsSync(places.cwd) ? places.cwd : places.home);
    await leave();
  }
}
