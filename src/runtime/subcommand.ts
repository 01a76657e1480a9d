/** What a feature needs to offer `weft NAME`, without knowing the command-line front end. */

import type { ParseArgsConfig } from 'node:util';
import type { Overrides } from '../config/settings.ts';
import type { Dialogs } from '../core/dialogs.ts';
import type { TurnResult } from '../core/events.ts';
import type { Env } from '../host/platform.ts';
import type { Language, Phrase, Translator } from '../i18n/index.ts';
import type { FeatureContext, OpenedContext } from './context.ts';

export const EXIT = { done: 0, error: 1, usage: 2, limit: 3, denied: 4, interrupted: 130 } as const satisfies Record<
  TurnResult['status'] | 'usage',
  number
>;

export type FlagSpecs = NonNullable<ParseArgsConfig['options']>;

export interface CommandLine {
  words: string[];
  /** The word right after `-r`, which is also in `words`: a session id, unless it turns out to be the task. */
  afterResume?: string;
  has(flag: string): boolean;
  text(flag: string): string | undefined;
  list(flag: string): string[];
}

/** One run of the `weft` command. For a subcommand, `words` leave out its own name. */
export interface Invocation extends CommandLine {
  /** For errors. It comes from the flag or the locale at first, and from the settings once `open` has read them. */
  lang: Language;
  /** What the flags set. */
  overrides(): Overrides;
  /** Opens weft in the working folder, neither started nor connected. */
  open(options?: { env?: Env; overrides?: Overrides }): Promise<OpenedContext>;
  /** From now on, prints the context's notices and progress on standard error. */
  reportProgress(context: FeatureContext): void;
  /** Runs a task as `weft -p` does, and resolves with the exit code. The task is the words and any piped input. */
  runHeadless(
    perform: (context: FeatureContext, task: string) => Promise<TurnResult>,
    options?: { stdin: false },
  ): Promise<number>;
  /** Lets the task ask questions: with pickers in a terminal, and otherwise by lines of standard input. */
  withDialogs<T>(t: Translator, task: (dialogs: Dialogs) => Promise<T>): Promise<T>;
}

export interface Subcommand {
  name: string;
  /** What follows the name in the help. Shell completion offers a leading `a|b|c` as its actions. */
  usage?: string;
  summary: Phrase;
  flags?: FlagSpecs;
  /** Resolves with the exit code. */
  run(invocation: Invocation): Promise<number>;
}
