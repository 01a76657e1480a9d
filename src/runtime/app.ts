/** One running weft: its surroundings, its features and its main agent. Front ends drive it and draw its events. */

import type { Overrides, Settings } from '../config/settings.ts';
import { loadSettings, pinProvider } from '../config/settings.ts';
import { untilAborted } from '../core/abort.ts';
import type { Turn } from '../core/agent.ts';
import { Agent, MAIN_AGENT } from '../core/agent.ts';
import { derived } from '../core/derived.ts';
import { NoProviderError, phraseOf } from '../core/errors.ts';
import type { Emit, NamedEvent, TurnResult } from '../core/events.ts';
import type { Approver, Mode } from '../core/gate.ts';
import { Ledger } from '../core/ledger.ts';
import { runTurn } from '../core/loop.ts';
import type { UserMessage } from '../core/messages.ts';
import type { Model } from '../core/model.ts';
import type { Tool } from '../core/tool.ts';
import { environmentFor } from '../host/copy-environment.ts';
import type { HttpClient } from '../host/http.ts';
import { createHttpClient } from '../host/http.ts';
import type { Places } from '../host/paths.ts';
import { findPlaces, locate } from '../host/paths.ts';
import type { Env, Platform } from '../host/platform.ts';
import { detectPlatform } from '../host/platform.ts';
import { chooseShell } from '../host/shell.ts';
import type { Sandbox } from '../host/shell-runner.ts';
import { ShellRunner } from '../host/shell-runner.ts';
import type { OutputPolicy } from '../host/spool.ts';
import { fitOutput, withoutSavedPaths } from '../host/spool.ts';
import type { Phrase, Translator } from '../i18n/index.ts';
import { translate } from '../i18n/index.ts';
import { Session } from '../session/session.ts';
import type { FeatureContext, OpenedContext } from './context.ts';
import type { Feature, FeatureModule, Loaded, Safeguards, SlashCommand } from './feature.ts';
import { maskedApprover, maskedEvent } from './masking.ts';
import type { ModelPair } from './models.ts';
import { Models } from './models.ts';
import { commandsOf, toolsOf } from './offerings.ts';
import { buildPrefix, resultLimit, settlePrefix } from './prompt.ts';
import type { Rulebook } from './rulebook.ts';
import { createRulebook } from './rulebook.ts';
import { Unused } from './unused.ts';

export interface AppOptions {
  cwd: string;
  env: Env;
  overrides: Overrides;
  /** In the order that their hooks run. */
  features: FeatureModule[];
  /** Absent when nobody can approve a call. */
  approve?: Approver;
  dialogs?: FeatureContext['dialogs'];
  terminal?: FeatureContext['terminal'];
}

/** The weft that has opened another beside itself, and what it calls that one's agent. */
type Opener = { app: App } & Parameters<FeatureContext['openBeside']>[1];

/** Features see it only as a `FeatureContext`, where its members are described. */
export class App implements FeatureContext {
  readonly places: Places;
  readonly platform: Platform;
  readonly http: HttpClient;
  readonly shell: ShellRunner;
  readonly outputs: OutputPolicy;
  readonly dialogs: FeatureContext['dialogs'];
  readonly terminal: FeatureContext['terminal'];
  readonly rulebook: Rulebook;
  readonly models: Models;
  readonly ledger: Ledger;
  readonly agent: Agent;
  readonly unused: Unused = new Unused(this);
  readonly #listeners = new Map<(event: NamedEvent) => void, { allAgents?: boolean }>();
  readonly #features: Map<FeatureModule, Feature>;
  readonly #hooks: Feature[];
  readonly #safeguards: Safeguards;
  readonly #opener: Opener | undefined;
  #tools: ReadonlyMap<string, Tool> = new Map();
  #settings: Settings;
  #overrides: Overrides;
  #session: Session;
  #mode: Mode;
  #stopFollowing: (() => void) | undefined;
  #connected: ModelPair | undefined;

  constructor(
    { env, overrides, features, approve, dialogs, terminal }: AppOptions,
    places: Places,
    settings: Settings,
    opener?: Opener,
  ) {
    this.#opener = opener;
    this.places = places;
    this.dialogs = dialogs;
    this.terminal = terminal;
    this.#settings = settings;
    this.#overrides = overrides;
    this.#mode = settings.mode;
    this.#session = this.#newSession();
    this.platform = detectPlatform(environmentFor(places, env));
    this.http = opener?.app.http ?? createHttpClient({ env, caFile: () => this.settings.caFile });
    this.models = new Models(() => this.settings, env, this.http);
    this.ledger = opener?.app.ledger ?? new Ledger(overrides.maxCost, this.#publish);
    this.rulebook = createRulebook(this, opener?.app.rulebook.grants);
    this.outputs = {
      folder: () => this.session.outputsFolder,
      limit: () => resultLimit(this.connected?.main.info.window ?? Infinity),
      mask: this.mask,
    };
    this.shell = createShellRunner(this);
    this.#features = new Map(features.map((module) => [module, module.create?.(this) ?? {}]));
    this.#hooks = [...this.#features.values()];
    this.#safeguards = Object.assign({}, ...this.#hooks.map(({ provides }) => provides));
    this.agent = new Agent({
      id: MAIN_AGENT,
      name: opener?.name,
      background: opener?.background,
      transcript: () => this.session,
      tools: () => this.#tools,
      maxSteps: () => this.settings.maxSteps,
      hooks: () => this.#hooks,
      gate: this.#safeguards.gate,
      approve: opener ? opener.app.agent.approve : approve && maskedApprover(approve, this.mask),
      publish: this.#publish,
      fit: (output) => fitOutput(this.outputs, output),
      withoutPointers: (output) => withoutSavedPaths(this.outputs, output),
    });
    this.agent.setThinking(settings.thinking);
  }

  readonly #publish = (event: NamedEvent): void => {
    // The model never sees a secret, so its own stream needs no mask.
    const shown = 'delta' in event || this.#listeners.size === 0 ? event : maskedEvent(event, this.mask);
    const concernsAll = event.agent === MAIN_AGENT || event.type === 'usage';
    for (const [listener, { allAgents }] of this.#listeners) if (concernsAll || allAgents) listener(shown);
  };

  readonly emit: Emit = (event) => this.agent.emit(event);
  readonly t: Translator = (message) => translate(message, this.settings.lang);
  readonly mask = (text: string, before?: string): string => this.#safeguards.mask(text, before);
  readonly childEnv = (): Env => this.#safeguards.childEnv();
  readonly isHidden = (path: string): boolean => this.#safeguards.isHidden(path);

  get sandbox(): Sandbox {
    return this.#safeguards.sandbox;
  }

  get settings(): Settings {
    return this.#settings;
  }

  get overrides(): Readonly<Overrides> {
    return this.#overrides;
  }

  get session(): Session {
    return this.#session;
  }

  get mode(): Mode {
    return this.#mode;
  }

  get connected(): ModelPair | undefined {
    return this.#connected;
  }

  subscribe(listener: (event: NamedEvent) => void, options: { allAgents?: boolean } = {}): () => void {
    this.#listeners.set(listener, options);
    return () => this.#listeners.delete(listener);
  }

  notify(message: Phrase, level: 'info' | 'warning' | 'error' = 'info'): void {
    this.emit({ type: 'notice', level, phrase: message });
  }

  show(text: string): void {
    this.emit({ type: 'view', view: { type: 'text', text } });
  }

  setMode(mode: Mode): void {
    if (mode === this.#mode) return;
    this.#mode = mode;
    this.emit({ type: 'mode_changed', mode });
  }

  feature<F extends Feature>(module: FeatureModule<F>): F {
    return this.#features.get(module) as F;
  }

  /** Call once, after subscribing and before `connect`. */
  async start(): Promise<void> {
    this.#overrides = pinProvider(this.settings, this.platform.env, this.#overrides);
    await this.rulebook.load();
    for (const feature of this.#hooks) await feature.start?.();
  }

  async connect(choice: Parameters<Models['open']>[0] = {}): Promise<void> {
    const { context, model } = this.overrides;
    // With no provider chosen, `--model` is meant for whichever local server is found.
    const pair = await this.models.open({
      window: context,
      ...(!this.settings.provider && !choice.provider && { model }),
      ...choice,
    });
    if (!this.#connected) this.ledger.check(pair.main);
    this.#connected = pair;
    this.agent.setModel(this.modelFor('agent'));
  }

  modelFor(purpose: string, which: keyof ModelPair | Model = 'main', agentId: string = MAIN_AGENT): Model {
    if (!this.#connected) throw new NoProviderError();
    return this.ledger.meter(
      typeof which === 'string' ? this.#connected[which] : which,
      purpose,
      this.#opener ? `${this.#opener.id}/${agentId}` : agentId,
    );
  }

  async runTurn(prompts: UserMessage[], turn: Turn): Promise<TurnResult> {
    await untilAborted(this.prepareAgent(), turn.signal).catch((error: unknown) => {
      if (!turn.signal.aborted) throw error;
    });
    return runTurn(this.agent, prompts, turn);
  }

  send(prompt: string | UserMessage): Promise<TurnResult> {
    return this.agent.work((turn) =>
      this.runTurn([typeof prompt === 'string' ? { role: 'user', text: prompt } : prompt], turn),
    );
  }

  async prepareAgent(): Promise<void> {
    await this.#gatherTools();
    await settlePrefix(this, this.agent, this.#hooks);
  }

  useSession(session: Session = this.#newSession(), { keepInbox = false } = {}): void {
    if (session !== this.#session) this.#session.close();
    this.#session = session;
    if (!keepInbox) this.agent.inbox.clear();
    this.emit({ type: 'session_changed' });
  }

  slashCommands(): Promise<SlashCommand[]> {
    return commandsOf(this, [...this.#featuresOf('built-in'), ...this.#featuresOf('extension')]);
  }

  async loaded(): Promise<Loaded[]> {
    return (await Promise.all(this.#hooks.map((feature) => feature.status?.() ?? []))).flat();
  }

  builtInTools(): Promise<Tool[]> {
    return toolsOf(this.#featuresOf('built-in'));
  }

  async openBeside(cwd: string, agent: Omit<Opener, 'app'>): Promise<OpenedContext> {
    const { env } = this.platform;
    const places = findPlaces(cwd, { ...env, WEFT_HOME: this.places.home });
    const addDirs = this.overrides.addDirs?.map((folder) => locate(this.places, folder).named);
    // These two concern only the answer and the session that the user asked for.
    const { outputSchema: _schema, name: _name, ...shared } = this.overrides;
    const overrides = { ...shared, addDirs, mode: this.mode, thinking: this.agent.thinking };
    const options = { cwd, env, overrides, features: [...this.#features.keys()] };
    const app = new App(options, places, await loadSettings(places, env, overrides), { app: this, ...agent });
    app.#stopFollowing = this.subscribe((event) => event.type === 'mode_changed' && app.setMode(event.mode));
    app.#connected = this.#connected;
    if (app.#connected) app.agent.setModel(app.modelFor('agent'));
    return app;
  }

  override(changes: Overrides): void {
    this.#overrides = { ...this.#overrides, ...changes };
  }

  async withSettings<T>(settings: Settings, task: () => Promise<T>): Promise<T> {
    const before = this.#settings;
    this.#settings = settings;
    try {
      return await task();
    } finally {
      this.#settings = before;
    }
  }

  async reloadSettings(): Promise<void> {
    const before = this.#settings;
    this.#settings = await loadSettings(this.places, this.platform.env, this.#overrides);
    // What the user switched during the session stays, unless its setting has changed.
    if (this.settings.mode !== before.mode) this.setMode(this.settings.mode);
    if (this.settings.thinking !== before.thinking) this.agent.setThinking(this.settings.thinking);
  }

  async reload(): Promise<void> {
    this.unused.clear();
    await this.reloadSettings();
    await this.rulebook.load();
    for (const feature of this.#hooks) await feature.reload?.();
    if (!this.session.prefix) return;
    await this.#gatherTools();
    this.session.setPrefix(await buildPrefix(this, this.agent, this.#hooks));
  }

  async close(): Promise<void> {
    this.#stopFollowing?.();
    await this.agent.stop();
    const closing = this.#hooks.map(async (feature) => feature.close?.());
    await Promise.all(closing.map((done) => done.catch((error: unknown) => this.notify(phraseOf(error), 'warning'))));
    this.session.close();
  }

  #newSession(): Session {
    return new Session(this.places, this.mask, { unsaved: this.#overrides.noSession });
  }

  #featuresOf(kind: 'built-in' | 'extension'): Feature[] {
    return [...this.#features].flatMap(([module, feature]) =>
      (module.extension ? 'extension' : 'built-in') === kind ? feature : [],
    );
  }

  async #gatherTools(): Promise<void> {
    const tools = await toolsOf(this.#hooks);
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }
}

function createShellRunner(app: App): ShellRunner {
  const { places, platform, outputs, childEnv } = app;
  // Trusting a project or reloading may change the setting.
  const shell = derived(
    () => [app.settings.shell?.path],
    () => chooseShell(platform, app.settings.shell?.path),
  );
  return new ShellRunner({
    get cwd() {
      return places.cwd;
    },
    platform,
    outputs,
    env: childEnv,
    get sandbox() {
      return app.sandbox;
    },
    get shell() {
      return shell();
    },
  });
}
