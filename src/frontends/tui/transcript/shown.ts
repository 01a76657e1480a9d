/**
 * What the screen showed and the messages do not hold, such as a diff or an exit code. It is kept in the session's
 * state, so that a resumed conversation looks as it did. Only the latest records are needed, so a few keys are reused.
 */

import { attempt } from '../../../core/errors.ts';
import { type Message, textOf } from '../../../core/messages.ts';
import type { Session } from '../../../session/session.ts';
import { foldedDiff, type Result } from './calls.ts';
import type { TurnTotals } from './totals.ts';

const VERSION = 1;
const SLOTS = 48;
const MAX_RECORD_CHARS = 16_000;

export type NoticeLevel = 'info' | 'warning' | 'error';

export interface Shown {
  /** For a call of the model's, whose output is in its message. */
  callId?: string;
  result?: Result;
  totals?: TurnTotals;
  /** Translated. */
  notice?: { text: string; level: NoticeLevel };
  /** Plain text, such as the last lines of a job. */
  text?: string;
}

export interface StoredShown extends Shown {
  version: number;
  serial: number;
  /** Tells after which message it was shown. */
  after: string;
}

const keyOf = (serial: number): string => `shown-${serial % SLOTS}`;

/** The place after the first `count` messages. It differs once a compaction has moved them. */
export function placeAfter(messages: readonly Message[], count: number): string {
  const last = messages[count - 1];
  const text = last?.role === 'assistant' ? textOf(last) : last?.role === 'user' ? last.text : last?.output;
  return `${count} ${last?.role} ${text?.length}`;
}

/** Oldest first. */
export function readShown(session: Session): StoredShown[] {
  return Array.from({ length: SLOTS }, (_, slot) => session.state<StoredShown>(keyOf(slot)))
    .flatMap((record) => (record?.version === VERSION ? record : []))
    .sort((a, b) => a.serial - b.serial);
}

function shortened(result: Result, inMessage: boolean): Result {
  const output = inMessage ? '' : result.output.slice(-MAX_RECORD_CHARS / 2);
  // A command of the user's own may have written straight to the terminal, and then has only an empty view.
  const view = result.byUser && result.name === 'shell' ? undefined : result.view;
  const short = { ...result, view, previewed: undefined, output, diff: result.diff && foldedDiff(result.diff) };
  if (JSON.stringify(short).length <= MAX_RECORD_CHARS) return short;
  const diff = short.diff && { ...short.diff, hunks: [] };
  return { ...short, subject: short.subject.slice(0, 1000), diff, view: undefined, files: short.files?.slice(0, 50) };
}

export function keepShown(session: Session, { callId, result, totals, notice, text }: Shown): void {
  const record: StoredShown = {
    version: VERSION,
    serial: (readShown(session).at(-1)?.serial ?? 0) + 1,
    after: placeAfter(session.messages, session.messages.length),
    callId,
    result: result && shortened(result, callId !== undefined),
    totals,
    notice: notice && { ...notice, text: notice.text.slice(0, MAX_RECORD_CHARS) },
    text: text?.slice(0, MAX_RECORD_CHARS),
  };
  // A log that cannot be written is reported when the next message fails to save.
  attempt(() => session.setState(keyOf(record.serial), record));
}
