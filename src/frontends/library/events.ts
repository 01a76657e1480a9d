/** Turns the agent's events into those that scripts and the library see. */
import type { AgentEvent, NamedEvent, TurnResult } from '../../core/events.ts';
import type { Spending } from '../../core/ledger.ts';
import type { Language } from '../../i18n/index.ts';
import { translate } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import { phrase } from './phrases.ts';
import type { ResultEvent, WeftEvent } from './types.ts';

export function sessionEvent(app: App): WeftEvent {
  const { provider = '', id: model = '' } = app.connected ? app.agent.model.info : {};
  return { type: 'session', id: app.session.id, provider, model, mode: app.mode, cwd: app.places.cwd };
}

export function resultEvent(
  { error, limit: _, refused: _refused, contentRejected: _rejected, ...result }: TurnResult,
  { usage, cost }: Spending,
  language: Language,
): ResultEvent {
  return { type: 'result', ...result, usage, cost: cost ?? null, ...(error && { error: translate(error, language) }) };
}

export function publicEvent({ agent: _, ...event }: NamedEvent, language: Language): WeftEvent | undefined {
  return publicForm(event, language);
}

function publicForm(event: AgentEvent, language: Language): WeftEvent | undefined {
  switch (event.type) {
    case 'text':
    case 'reasoning':
    case 'retry':
    case 'compaction':
    case 'files_changed':
      return event;
    case 'tool_call':
      return event.byUser ? undefined : event;
    case 'tool_result':
      return event.byUser ? undefined : { type: 'tool_result', id: event.id, ok: event.ok, output: event.output };
    case 'usage':
      return { ...event, cost: event.cost ?? null };
    case 'notice':
      return { type: 'notice', level: event.level, code: event.phrase.code, text: translate(event.phrase, language) };
    case 'waiting':
      return publicForm(
        { type: 'notice', level: 'info', phrase: phrase('provider.waiting', { seconds: event.seconds }) },
        language,
      );
    case 'activity':
      return event.phrase && publicForm({ type: 'notice', level: 'info', phrase: event.phrase }, language);
    default:
      return undefined;
  }
}
