/** What plugins, hooks, skills, Markdown commands and MCP servers have in common. */

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Turn } from '../core/agent.ts';
import { messageOf, WeftError } from '../core/errors.ts';
import type { JsonObject } from '../core/messages.ts';
import { mapStrings } from '../core/messages.ts';
import type { Action } from '../core/tool.ts';
import type { Misnamed } from '../host/finder.ts';
import { belongsToProject, displayPath, isInside, type Places, realPath } from '../host/paths.ts';
import type { Phrase } from '../i18n/index.ts';
import type { FeatureContext, Surroundings } from './context.ts';
import type { SlashCommand } from './feature.ts';
import { phrase } from './phrases.ts';

/** Names a broken extension to the person. The session goes on without it. */
export type Skip = (name: string, error: unknown) => void;

export function causeOf(error: unknown): Phrase | string {
  return error instanceof WeftError ? error.phrase : messageOf(error).trim().slice(0, 600);
}

export function skipped(name: string, error: unknown): Phrase {
  return phrase('extension.skipped', { name, cause: causeOf(error) });
}

/** All that a person can be shown of a call into foreign code is its arguments. */
export function describeArguments(args: JsonObject, label?: string): Pick<Action, 'subject' | 'preview'> {
  return {
    subject: [label, JSON.stringify(args)].filter(Boolean).join(' '),
    preview: () => ({ type: 'text', text: [label, JSON.stringify(args, null, 2)].filter(Boolean).join('\n') }),
  };
}

/** A command's argument as words. Quotes group words; an apostrophe inside a word is only a letter. */
export function splitWords(argument: string): string[] {
  return [...argument.matchAll(/([\w-]+=)?(?:"([^"]*)"|'([^']*)')(?=\s|$)|\S+/g)].map(
    ([word, key = '', double, single]) => ((double ?? single) === undefined ? word : key + (double ?? single)),
  );
}

/** The folders of this kind that exist, the project's first. */
export function extensionFolders(
  { settings }: Surroundings,
  kind: 'plugins' | 'commands' | 'skills' | 'agents' | 'personas',
): string[] {
  return settings.extensions.filter((folder) => basename(folder).toLowerCase() === kind);
}

/** Says which name a file needs in order to be read. Beside a file that has this name, it may be a spare copy. */
export function reportMisnamed({ places, unused }: FeatureContext, { path, wanted }: Misnamed): void {
  const names = { path: shortPath(places, path), wanted: shortPath(places, wanted) };
  if (existsSync(wanted)) unused.mention(phrase('extension.spare', names));
  else if (!unused.has(phrase('extension.misnamed', names))) unused.warn(phrase('extension.misnamed', names));
}

export function skipping(context: FeatureContext): Skip {
  return (name, error) => context.unused.warn(mapStrings(skipped(name, error), context.mask));
}

/** Says that a file's command or skill gives way to another of the same name. */
export function shadowed(places: Places, name: string, path: string): Phrase {
  return phrase('extension.shadowed', { name, path: shortPath(places, path) });
}

/** A path for people: relative inside the working folder, and from `~` elsewhere in the user's home. */
export function shortPath({ cwd, userHome }: Places, path: string): string {
  return isInside(userHome, path) && !isInside(cwd, path) ? `~/${displayPath(userHome, path)}` : displayPath(cwd, path);
}

/** A command that stands for a prompt. `write` may be interrupted. */
export function promptCommand(
  context: FeatureContext,
  command: Pick<SlashCommand, 'name' | 'summary' | 'usage' | 'path'>,
  write: (argument: string, turn: Turn) => Promise<string> | string,
): SlashCommand {
  const expand = (argument: string): Promise<string> =>
    context.agent.work(async (turn) => context.mask(await write(argument, turn)));
  return { ...command, expand, run: async (argument) => void (await context.send(await expand(argument))) };
}

/** Whether a file may become part of a prompt. A link in a project must not bring a secret file into it. */
export function mayLoad({ places, isHidden }: FeatureContext, path: string): boolean {
  return !belongsToProject(places, path) || !isHidden(realPath(path));
}
