import { type Phrase, translate } from '../i18n/index.ts';
import { phrase } from './phrases.ts';

/** A failure that a person should read: a cause and a remedy, translated by the front end. */
export class WeftError extends Error {
  readonly phrase: Phrase;
  readonly kind: 'runtime' | 'usage' | 'limit';

  constructor(phrase: Phrase, kind: WeftError['kind'] = 'runtime') {
    super(translate(phrase, 'en'));
    this.phrase = phrase;
    this.kind = kind;
  }
}

export type Limit = 'steps' | 'output' | 'repetition' | 'cost';

/** The turn has reached one of the limits that the loop and the ledger keep. */
export class LimitError extends WeftError {
  readonly limit: Limit;

  constructor(limit: Limit, message: Phrase) {
    super(message, 'limit');
    this.limit = limit;
  }
}

/** The agent is already at work. What was asked can be tried again once that work ends. */
export class BusyError extends WeftError {
  constructor() {
    super(phrase('app.busy'), 'usage');
  }
}

/** A provider, its key or its model is not set. An interactive front end answers this with the wizard. */
export class SetupError extends WeftError {
  constructor(message: Phrase) {
    super(message, 'usage');
  }
}

export class NoProviderError extends SetupError {
  constructor() {
    super(phrase('provider.none'));
  }
}

/** An everyday failure of a call. The message is for the model, and `brief` tells a person. */
export class CallError extends Error {
  readonly brief: Phrase;

  constructor(kind: 'missing' | 'noMatch' | 'ambiguous' | 'stale' | 'unread' | 'invalid', message: string) {
    super(message);
    this.brief = phrase(`brief.${kind}`);
  }
}

/** The model, or a filter in front of it, declined to answer. */
export class RefusalError extends WeftError {
  constructor() {
    super(phrase('model.refused'));
  }
}

/** `dropped` is a stream that broke off, and `unfinished` a reply that arrived with a bad or unknown ending. */
export type ProviderFailure =
  'auth' | 'quota' | 'overflow' | 'request' | 'busy' | 'unreachable' | 'dropped' | 'unfinished';

export interface ProviderFault {
  failure: ProviderFailure;
  /** The provider's own words. */
  detail: string;
  retryable: boolean;
  status?: number;
  retryAfterMs?: number;
  /** The answer was no JSON, so it came from a proxy or a web server in front of the API. */
  foreign?: boolean;
  /** The connection was closed before any answer, as a proxy does to a request that is too large. */
  unanswered?: boolean;
  /** A server error that the request itself may cause. Only a `wary` request ends with one, before its retries do. */
  suspect?: true;
}

/** A web page, a redirect or "not found": what a proxy answers while the service behind it is away. */
export function isMisrouted(status: number): boolean {
  return (status >= 200 && status < 400) || status === 404;
}

/** Whether the server failed without saying why. An outage looks like this, and so does a request that it cannot handle. */
export function isServerError({ failure, status = 0, unanswered = false }: ProviderFault): boolean {
  return unanswered || (failure === 'busy' && ([500, 502, 504].includes(status) || isMisrouted(status)));
}

/** Whether no request to this model would get through now, whatever it held. */
export function isDown({ failure }: ProviderFault): boolean {
  return ['busy', 'unreachable', 'dropped', 'quota'].includes(failure);
}

export class ProviderError extends WeftError {
  readonly fault: ProviderFault;

  constructor(phrase: Phrase, fault: ProviderFault) {
    super(phrase);
    this.fault = fault;
  }
}

/** The provider refuses something that the turn has added. The next turn leaves it out. */
export class ContentError extends ProviderError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** For a look-up whose failure only means that there is nothing to find. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function phraseOf(error: unknown): Phrase {
  if (error instanceof WeftError) return error.phrase;
  const ofStorage = /^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT)$/.test(String(codeOf(error)));
  return phrase(ofStorage ? 'error.storage' : 'error.unexpected', { detail: messageOf(error) });
}
