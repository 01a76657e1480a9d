/**
 * All that a feature may know of the running weft, and all that it may do to it. Nothing here can be assigned: state
 * changes through methods, which emit an event. A function that needs only one group should ask for only that group.
 */

import type { Overrides, Settings } from '../config/settings.ts';
import type { Agent, Turn } from '../core/agent.ts';
import type { Dialogs } from '../core/dialogs.ts';
import type { Emit, NamedEvent, TurnResult } from '../core/events.ts';
import type { Mode } from '../core/gate.ts';
import type { UserMessage } from '../core/messages.ts';
import type { Model } from '../core/model.ts';
import type { Tool } from '../core/tool.ts';
import type { HttpClient } from '../host/http.ts';
import type { Places } from '../host/paths.ts';
import type { Platform } from '../host/platform.ts';
import type { ShellRunner } from '../host/shell-runner.ts';
import type { OutputPolicy } from '../host/spool.ts';
import type { Phrase, Translator } from '../i18n/index.ts';
import type { Session } from '../session/session.ts';
import type { Feature, FeatureModule, Loaded, Safeguards, SlashCommand } from './feature.ts';
import type { ModelPair, Models } from './models.ts';
import type { Rulebook } from './rulebook.ts';
import type { Unused } from './unused.ts';

export interface Surroundings {
  readonly places: Places;
  readonly platform: Platform;
  readonly http: HttpClient;
  readonly shell: ShellRunner;
  readonly outputs: OutputPolicy;
  /** Replaced as a whole by a reload, so read it when it is needed rather than keep it. */
  readonly settings: Settings;
  /** What this run's flags set. They are part of `settings` already. */
  readonly overrides: Readonly<Overrides>;
}

export interface Audience {
  /** Present when a person can answer questions, whether in a terminal or in an editor. */
  readonly dialogs: Dialogs | undefined;
  /** Present when weft draws its own screen in a terminal. */
  readonly terminal: { quit(): void; lend<T>(use: () => Promise<T>): Promise<T> } | undefined;
  readonly t: Translator;
  /** Emits an event of the main agent. */
  readonly emit: Emit;
  notify(message: Phrase, level?: 'info' | 'warning' | 'error'): void;
  /** Names what was found among the user's files and is not used, and keeps it for `/status`. */
  readonly unused: Unused;
  /** Shows plain text to the person. The model does not see it. */
  show(text: string): void;
  /**
   * The listener gets the main agent's events, and every agent's `usage`, since they share one bill. With `allAgents`
   * it gets the other events of sub-agents too. Returns the function that ends the subscription.
   */
  subscribe(listener: (event: NamedEvent) => void, options?: { allAgents?: boolean }): () => void;
}

export interface Permissions extends Omit<Safeguards, 'gate'> {
  readonly mode: Mode;
  readonly rulebook: Rulebook;
  setMode(mode: Mode): void;
}

export interface Conversation {
  /** The agent that the user talks to. */
  readonly agent: Agent;
  readonly session: Session;
  /** Switches to another conversation, by default a new one. Waiting messages are dropped unless `keepInbox` is set. */
  useSession(session?: Session, options?: { keepInbox?: boolean }): void;
  /** Gathers the tools, and fixes the prompt if the conversation has none yet. */
  prepareAgent(): Promise<void>;
  /** One turn of the main agent, inside `agent.work`. */
  runTurn(prompts: UserMessage[], turn: Turn): Promise<TurnResult>;
  /** One turn of the main agent, as a piece of work of its own. */
  send(prompt: string | UserMessage): Promise<TurnResult>;
}

export interface ModelChoice {
  readonly models: Models;
  /** Unset until `connect` succeeds. Use `modelFor` to send requests, so that they are counted. */
  readonly connected: ModelPair | undefined;
  /** Chooses the model, at first or in mid-conversation. Throws a `SetupError` when none is set up. */
  connect(choice?: Parameters<Models['open']>[0]): Promise<void>;
  /** The main, the fast or a given model, with its requests counted against the budget under `purpose` and for that agent. */
  modelFor(purpose: string, which?: keyof ModelPair | Model, agentId?: string): Model;
}

export interface FeatureContext extends Surroundings, Audience, Permissions, Conversation, ModelChoice {
  /** This weft's instance of another feature. Not available while the features are being created. */
  feature<F extends Feature>(module: FeatureModule<F>): F;
  /** Every slash command. Of two with one name the built-in one wins unless it gives way, and then the earlier one. */
  slashCommands(): Promise<SlashCommand[]>;
  /** What every feature has loaded. */
  loaded(): Promise<Loaded[]>;
  /** The tools whose names no extension may take. */
  builtInTools(): Promise<Tool[]>;
  /**
   * Opens another weft in this process, in a copy of the project or in the project that this is a copy of. It shares
   * this one's budget, approver, granted rules, mode and model. The `usage` of its agents is reported here, as `ID/AGENT`.
   */
  openBeside(cwd: string, agent: { id: string; name?: string; background?: boolean }): Promise<OpenedContext>;
  /** Adds to this run's flags. They reach `settings` at the next reload. */
  override(changes: Overrides): void;
  /** Runs the task with other settings in force, as the wizard does to test a key before it saves it. */
  withSettings<T>(settings: Settings, task: () => Promise<T>): Promise<T>;
  reloadSettings(): Promise<void>;
  /** Rereads settings, instructions and extensions. The new prompt costs the provider's cache once. */
  reload(): Promise<void>;
}

/** A context that its opener starts and closes. */
export interface OpenedContext extends FeatureContext {
  start(): Promise<void>;
  close(): Promise<void>;
}
