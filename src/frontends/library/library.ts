import { MAIN_AGENT } from '../../core/agent.ts';
import { viewText } from '../../core/diff.ts';
import { WeftError } from '../../core/errors.ts';
import type { Approver } from '../../core/gate.ts';
import { addSpending, NOTHING_SPENT } from '../../core/ledger.ts';
import type { Tool } from '../../core/tool.ts';
import { toolFromPlugin } from '../../features/plugins/index.ts';
import { loadSchema, scriptResult } from '../../features/scripting/index.ts';
import { openSession } from '../../features/sessions/index.ts';
import { loadWorktrees } from '../../features/worktrees/index.ts';
import { findPlaces, locate } from '../../host/paths.ts';
import { detectPlatform } from '../../host/platform.ts';
import { localeLanguage, type Phrase, translate } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { runSlashCommand } from '../../runtime/slash.ts';
import { createApp } from '../create-app.ts';
import { publicEvent, resultEvent, sessionEvent } from './events.ts';
import { checkOptions } from './options.ts';
import { phrase } from './phrases.ts';
import type { AgentOptions, CreateAgent, WeftAgent, WeftEvent } from './types.ts';

function approverOf(approve: NonNullable<AgentOptions['approve']>): Approver {
  const approver: Approver = async ({ items, agent }) => {
    for (const { call, subject, preview, reasons } of items) {
      const answer = await approve({
        id: call.id,
        tool: call.name,
        args: structuredClone(call.args),
        subject,
        preview: preview ? viewText(preview) : subject,
        reasons: reasons.map((reason) => translate(reason, 'en')),
        ...(agent.id !== MAIN_AGENT && { agent: agent.name ?? agent.id }),
      });
      if (answer !== true) return { choice: 'no' };
    }
    return { choice: 'once' };
  };
  approver.oneByOne = true;
  return approver;
}

/** A fault in the listener must not leave a call without its result, or pass for the provider's. */
function reporterOf({ onEvent }: AgentOptions): (event: WeftEvent) => void {
  return (event) => {
    try {
      onEvent?.(structuredClone(event));
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  };
}

async function interruptible<T>(app: App, signal: AbortSignal | undefined, task: () => Promise<T>): Promise<T> {
  const interrupt = (): void => app.agent.interrupt();
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  return task().finally(() => signal?.removeEventListener('abort', interrupt));
}

/** Runs a slash command, and resolves with the text that a person would have seen, without the tool calls. */
async function runCommand(app: App, line: string): Promise<string> {
  const shown: string[] = [];
  const unsubscribe = app.subscribe((event) => {
    if (event.type === 'view') shown.push(viewText(event.view));
    else if (event.type === 'notice') shown.push(app.t(event.phrase));
    else if (event.type === 'turn_end') shown.push(event.result.text, app.t(event.result.error ?? ''));
  });
  const isCommand = await runSlashCommand(app, line).finally(unsubscribe);
  if (!isCommand) throw new WeftError(phrase('library.noCommand'), 'usage');
  return app.mask(shown.filter(Boolean).join('\n'));
}

async function openAgent(
  options: Omit<AgentOptions, 'worktree'>,
  afterClose?: () => Promise<void>,
): Promise<WeftAgent> {
  const { cwd = process.cwd(), env = process.env, resume, tools = [], approve, onEvent: _, ...overrides } = options;
  overrides.outputSchema &&= await loadSchema(overrides.outputSchema);
  let custom: Tool[] = [];
  const ownTools: FeatureModule = {
    create(context) {
      custom = tools.map((tool) => toolFromPlugin(context, tool));
      return { tools: () => custom };
    },
  };
  const app = await createApp({
    cwd,
    env: { ...env },
    overrides,
    approve: approve && approverOf(approve),
    features: [ownTools],
  });
  const { lang } = app.settings;
  const report = reporterOf(options);
  let spent = NOTHING_SPENT;
  let closing: Promise<void> | undefined;
  app.subscribe((event) => {
    if (event.type === 'usage') spent = addSpending(spent, { usage: event.usage, cost: event.cost });
    const shown = publicEvent(event, lang);
    if (shown) report(shown);
  });

  try {
    await app.start();
    if (resume) await openSession(app, resume);
    if (!app.connected) await app.connect();
    report(sessionEvent(app));
    if (custom.length > 0) await app.prepareAgent();
    const hidden = custom.find((tool) => app.agent.tools.get(tool.name) !== tool);
    if (hidden) throw new WeftError(phrase('library.nameTaken', { name: hidden.name }), 'usage');
  } catch (error) {
    await app.close();
    throw error;
  }

  function check(text: unknown): void {
    if (closing) throw new WeftError(phrase('library.closed'), 'usage');
    if (typeof text !== 'string' || !text.trim()) throw new WeftError(phrase('library.emptyPrompt'), 'usage');
  }

  return {
    get sessionId() {
      return app.session.id;
    },
    async run(prompt, { signal } = {}) {
      check(prompt);
      const turn = await app.agent.work((turn) => {
        spent = NOTHING_SPENT;
        return interruptible(app, signal, () => app.runTurn([{ role: 'user', text: prompt }], turn));
      });
      const result = resultEvent(await scriptResult(app, turn), spent, lang);
      report(result);
      return result;
    },
    async command(line, { signal } = {}) {
      check(line);
      signal?.throwIfAborted();
      return interruptible(app, signal, () => runCommand(app, line));
    },
    close() {
      closing ??= app.close().finally(afterClose);
      return closing;
    },
  };
}

export const createAgent: CreateAgent = async (given = {}) => {
  checkOptions(given);
  const { worktree, ...options } = given;
  if (!worktree) return openAgent(options);

  const { cwd = process.cwd(), env = process.env } = options;
  const [places, lang] = [findPlaces(cwd, env), localeLanguage(env)];
  const say = (message: Phrase): void =>
    reporterOf(options)({ type: 'notice', level: 'info', code: message.code, text: translate(message, lang) });
  const { enterCopy } = await loadWorktrees();
  const copy = await enterCopy(
    { places, platform: detectPlatform({ ...env }) },
    worktree === true ? undefined : worktree,
    say,
    lang,
  );
  // Relative paths were given for the project, not for its copy.
  const addDirs = options.addDirs?.map((folder) => locate(places, folder).named);
  return openAgent({ ...options, cwd: copy.cwd, env: { ...env, WEFT_HOME: places.home }, addDirs }, copy.leave).catch(
    async (error: unknown) => {
      await copy.leave();
      throw error;
    },
  );
};
