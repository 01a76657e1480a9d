import type { Gate } from '../core/gate.ts';
import type { Hooks } from '../core/hooks.ts';
import type { Awaitable } from '../core/messages.ts';
import type { Tool } from '../core/tool.ts';
import type { Env } from '../host/platform.ts';
import type { Sandbox } from '../host/shell-runner.ts';
import type { Phrase } from '../i18n/index.ts';
import type { FeatureContext } from './context.ts';
import type { Subcommand } from './subcommand.ts';

/** A command reports through events and asks through the context's `dialogs`, so that every front end can offer it. */
export interface SlashCommand {
  name: string;
  /** Such as `[on|off]`. */
  usage?: string;
  summary: Phrase | string;
  /** The file that it comes from, for a command of the user's. */
  path?: string;
  /** Safe to run in the middle of a turn. */
  whileBusy?: boolean;
  /** A user's own command of this name wins, since users had such commands before weft did. */
  givesWay?: true;
  /** A headless run or an editor gets its answer even when no model can be opened. */
  withoutModel?: boolean;
  /** Values to offer for the argument. */
  complete?(): Awaitable<string[]>;
  /** Makes the command usable in a headless run: gives the prompt that it stands for, or its own answer. */
  expand?(argument: string): Awaitable<string | { answer: string }>;
  run(argument: string): Awaitable<void>;
}

/** What the runtime cannot work without. Exactly one feature provides each of these. */
export interface Safeguards {
  readonly gate: Gate;
  readonly sandbox: Sandbox;
  /** Replaces the secrets in a text. For a piece of a stream, `before` is the end of what came before it. */
  mask(text: string, before?: string): string;
  /** The environment for child processes, without provider keys. */
  childEnv(): Env;
  /** Whether search and automatic loading must pass over an absolute path. */
  isHidden(path: string): boolean;
}

/** One line of `/status`. */
export interface Loaded {
  /** The heading that it stands under, such as "Skills". */
  kind: Phrase;
  name?: string;
  /** The file that it came from, as an absolute path, or else a flag or an address. */
  source?: string;
  detail?: Phrase | string;
}

/** One feature as it runs in one weft. */
export interface Feature extends Hooks {
  provides?: Partial<Safeguards>;
  /** Asked before every turn. */
  tools?(): Awaitable<Tool[]>;
  /** A section of the system prompt. Asked once per conversation, and again after `/reload`. */
  prompt?(): Awaitable<string | undefined>;
  /** Sees every feature's section before the system prompt is masked and stored. */
  beforePrefix?(sections: string[]): Awaitable<void>;
  commands?(): Awaitable<SlashCommand[]>;
  /** What the feature has loaded. Asked only by `/status`, so it may import and read what it needs. */
  status?(): Awaitable<Loaded[]>;
  /** Once the front end listens to events. Start-up waits for it, so slow work belongs in the background. */
  start?(): Awaitable<void>;
  reload?(): Awaitable<void>;
  close?(): Awaitable<void>;
}

/** What a feature's `index.ts` exports for `features/list.ts`. */
export interface FeatureModule<F extends Feature = Feature> {
  /** Runs at every start, so it must be quick: import the heavy parts when they are first used. */
  create?(context: FeatureContext): F;
  subcommands?: Subcommand[];
  /** Its tools and slash commands come from the user's files, and so give way to built-in ones of the same name. */
  extension?: true;
}
