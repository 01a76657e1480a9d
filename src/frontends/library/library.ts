import { viewText } from '../../core/diff.ts';
import { WeftError } from '../../core/errors.ts';
import type { Approver } from '../../core/gate.ts';
import { addSpending, NOTHING_SPENT } from '../../core/ledger.ts';
import { toolFromPlugin } from '../../features/plugins/index.ts';
import { openSession } from '../../features/sessions/index.ts';
import { translate } from '../../i18n/index.ts';
import { createApp } from '../create-app.ts';
import { publicEvent, resultEvent, sessionEvent } from './events.ts';
import { checkOptions } from './options.ts';
import { phrase } from './phrases.ts';
import type { AgentOptions, CreateAgent, WeftEvent } from './types.ts';

function approverOf(approve: NonNullable<AgentOptions['approve']>): Approver {
  const approver: Approver = async ({ items }) => {
    for (const { call, subject, preview, reasons } of items) {
      const answer = await approve({
        id: call.id,
        tool: call.name,
        args: structuredClone(call.args),
        subject,
        preview: preview ? viewText(preview) : subject,
        reasons: reasons.map((reason) => translate(reason, 'en')),
      });
      if (answer !== true) return { choice: 'no' };
    }
    return { choice: 'once' };
  };
  approver.oneByOne = true;
  return approver;
}

export const createAgent: CreateAgent = async (options = {}) => {
  checkOptions(options);
  const { cwd = process.cwd(), env = process.env, resume, tools = [], approve, onEvent, ...overrides } = options;
  const custom = tools.map(toolFromPlugin);
  const app = await createApp({
    cwd,
    env: { ...env },
    overrides,
    approve: approve && approverOf(approve),
    features: [{ create: () => ({ tools: () => custom }) }],
  });
  const { lang } = app.settings;
  let spent = NOTHING_SPENT;
  let closed = false;
  /** A fault in the listener must not leave a call without its result, or pass for the provider's. */
  function report(event: WeftEvent): void {
    try {
      onEvent?.(structuredClone(event));
    } catch (error) {
      process.emitWarning(error instanceof Error ? error : String(error));
    }
  }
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

  return {
    get sessionId() {
      return app.session.id;
    },
    async run(prompt, { signal } = {}) {
      if (closed) throw new WeftError(phrase('library.closed'), 'usage');
      if (typeof prompt !== 'string' || !prompt.trim()) throw new WeftError(phrase('library.emptyPrompt'), 'usage');
      const interrupt = (): void => app.agent.interrupt();
      const turn = await app.agent.work(async (turn) => {
        spent = NOTHING_SPENT;
        if (signal?.aborted) interrupt();
        signal?.addEventListener('abort', interrupt);
        return app
          .runTurn([{ role: 'user', text: prompt }], turn)
          .finally(() => signal?.removeEventListener('abort', interrupt));
      });
      const result = resultEvent(turn, spent, lang);
      report(result);
      return result;
    },
    close() {
      closed = true;
      return app.close();
    },
  };
};
