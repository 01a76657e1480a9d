/** Takes up a stored session where it stopped: its history, and the model and mode it ran with. */

import { phraseOf } from '../../core/errors.ts';
import { MODES, type Mode } from '../../core/gate.ts';
import type { ModelInfo, Thinking } from '../../core/model.ts';
import { handOff } from '../../providers/hand-off.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { Session } from '../../session/session.ts';
import type { StoredSession } from '../../session/store.ts';
import { lookUpSession, namedSessions } from './names.ts';
import { phrase } from './phrases.ts';

interface Setup {
  provider: string;
  model: string;
  host?: string;
  mode: Mode;
  thinking?: Thinking;
}

const hosts = new WeakMap<ModelInfo, string | undefined>();

function hostOf(context: FeatureContext, provider: string): string | undefined {
  return context.models.custom.has(provider) ? undefined : new URL(context.models.endpoint(provider).baseUrl).host;
}

/** Logs the model and the mode if they have changed. */
export function rememberSetup(context: FeatureContext): void {
  const info = context.connected?.main.info;
  if (!info) return;
  if (!hosts.has(info)) hosts.set(info, hostOf(context, info.provider));
  const {
    mode,
    session,
    agent: { thinking },
  } = context;
  const setup: Setup = { provider: info.provider, model: info.id, host: hosts.get(info), mode, thinking };
  if (JSON.stringify(setup) !== JSON.stringify(session.state('setup'))) session.setState('setup', setup);
}

/**
 * If weft was killed during a reply's calls, some have no result. This logs a result for each, so that later requests
 * need not make one up.
 */
function closeOpenCalls(session: Session): void {
  const step = session.messages.slice(session.messages.findLastIndex(({ role }) => role === 'assistant'));
  const [reply] = step;
  if (reply?.role !== 'assistant') return;
  for (const message of handOff(step, { ...reply.origin, id: reply.origin.model, images: true }))
    if (message.role === 'tool' && !step.includes(message)) session.append(message);
}

/** Returns to the session's model, unless a flag or the environment asks for another. */
async function reconnect(
  context: FeatureContext,
  { provider, model, host }: Setup,
  window: number | undefined,
): Promise<void> {
  const {
    overrides,
    platform: { env },
  } = context;
  const providerChosen = overrides.provider || overrides.baseUrl || env.WEFT_PROVIDER || env.WEFT_BASE_URL;
  const modelChosen = overrides.model || env.WEFT_MODEL;
  if (providerChosen && context.settings.provider !== provider) return;
  if (modelChosen && (modelChosen !== model || context.settings.provider !== provider)) return;
  try {
    // The same name may now stand for another server, which knows nothing of that model.
    if (providerChosen || hostOf(context, provider) === host)
      await context.connect({ provider, model, window: overrides.context ?? window });
    else context.notify(phrase('session.otherModel', { model, detail: host ?? provider }), 'warning');
  } catch (error) {
    context.notify(phrase('session.otherModel', { model, detail: phraseOf(error) }), 'warning');
  }
}

/** Switches to a stored session, given its name, its id or the start of that; to the latest if none is given. */
export async function openSession(context: FeatureContext, id?: string): Promise<void> {
  const stored = lookUpSession(context.places.projectData, id);
  if (stored.id === context.session.id) return;
  rememberSetup(context);
  const session = Session.open(context.places, context.mask, stored, context.overrides.noSession);
  try {
    closeOpenCalls(session);
    if (session.cwd !== context.places.cwd) session.setState('moved', true);
  } catch (error) {
    session.close();
    throw error;
  }

  const setup = session.state<Setup>('setup');
  if (setup) {
    const { overrides } = context;
    // `--mode` applies to the session that weft was started with, not to one that is picked later. Otherwise the stored
    // mode is restored only if it is stricter than the current one.
    const modeChosen = overrides.mode && !context.session.started;
    if (!modeChosen && MODES.includes(setup.mode) && MODES.indexOf(setup.mode) < MODES.indexOf(context.mode))
      context.setMode(setup.mode);
    context.agent.setThinking(overrides.thinking ?? setup.thinking ?? context.agent.thinking);
    await reconnect(context, setup, session.state<number>('window'));
  }
  context.useSession(session);
  if (session.id !== stored.id && !session.unsaved)
    context.notify(phrase('session.live', { id: stored.id, fork: session.id }), 'warning');
  if (session.damaged > 0) context.notify(phrase('session.damaged', { count: session.damaged }), 'warning');
}

/** Such as `2026-03-01 14:05`, in local time. */
export function whenUpdated({ updated }: StoredSession): string {
  const local = new Date(updated.getTime() - updated.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

/** Lets the person choose a session. With nobody to ask, takes the latest and names it. */
export async function pickSession(context: FeatureContext): Promise<void> {
  const { dialogs } = context;
  const sessions = namedSessions(context.places.projectData).filter(({ id }) => id !== context.session.id);
  const [latest] = sessions;
  if (!latest || !dialogs) {
    await openSession(context, latest?.id);
    return context.notify(latest ? phrase('session.resumed', { id: latest.id }) : phrase('session.noOther'));
  }
  const options = sessions.map((session) => ({
    label: session.name || session.title || session.id,
    detail: `${whenUpdated(session)} · ${session.id}`,
    value: session.id,
  }));
  const id = await dialogs.choose({ title: context.t(phrase('session.pick')), options });
  if (id) await openSession(context, id);
}
