import type { Phrase } from '../i18n/index.ts';
import type { Limit } from './errors.ts';
import type { Mode } from './gate.ts';
import type { JsonObject, Usage } from './messages.ts';
import type { StreamEvent } from './model.ts';
import type { ToolOutput, View } from './tool.ts';

export interface Denial {
  tool: string;
  subject: string;
  flag: string;
}

export interface TurnResult {
  status: 'done' | 'denied' | 'limit' | 'error' | 'interrupted';
  /** The last reply's text. */
  text: string;
  steps: number;
  /** Calls refused because nobody could approve them. */
  denied: Denial[];
  error?: Phrase;
  /** Which of the loop's limits ended the turn, if one did. */
  limit?: Limit;
  /** The error is that the model declined to answer. */
  refused?: true;
  /** The error is that the provider refuses something which this turn added, and which the next leaves out. */
  contentRejected?: true;
}

/** The events that features define, by type. A feature adds its own with `declare module`. */
// biome-ignore lint/suspicious/noEmptyInterface: features fill it in
export interface FeatureEvents {}

type FeatureEvent = { [Type in keyof FeatureEvents]: { type: Type } & FeatureEvents[Type] }[keyof FeatureEvents];

export type AgentEvent =
  | StreamEvent
  | FeatureEvent
  | { type: 'turn_start' }
  /** A message from the user has entered the conversation. */
  | { type: 'user'; text: string; typed?: true }
  /** A request is about to leave; the previous reply is complete. */
  | { type: 'step' }
  /** `byUser` marks a call that the model did not make: an attachment or a `!command`. */
  | { type: 'tool_call'; id: string; name: string; args: JsonObject; byUser?: true }
  /** Absent for a call that failed validation. */
  | { type: 'tool_start'; id: string; subject: string }
  | { type: 'tool_progress'; id: string; delta: string }
  | ({ type: 'tool_result'; id: string; ok: boolean; output: string; byUser?: true } & Pick<
      ToolOutput,
      'view' | 'brief' | 'refused'
    >)
  /** One attempt's usage. `cost` is absent when the price is unknown. */
  | { type: 'usage'; model: string; purpose: string; usage: Usage; cost?: number; failed?: true }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; phrase: Phrase }
  /** Output of a command or a feature, for people only. */
  | { type: 'view'; view: View }
  | { type: 'mode_changed'; mode: Mode }
  /** The agent's model or its thinking level has changed. */
  | { type: 'model_changed' }
  | { type: 'inbox_changed' }
  /** Long work outside a tool call, such as a loop round or a compaction; no phrase clears it. */
  | { type: 'activity'; phrase?: Phrase }
  /** A feature's rows of plain text above the terminal's input. They replace those of the same `key`. */
  | { type: 'live'; key: string; rows?: string[] }
  /** A feature's word in the terminal's status line. It replaces the one of the same `key`. */
  | { type: 'status'; key: string; word?: Phrase }
  /** The conversation was swapped for another: cleared, resumed, forked or rewound. */
  | { type: 'session_changed' }
  | { type: 'turn_end'; result: TurnResult };

/** An event as listeners get it, with the id of the agent that it is from. */
export type NamedEvent = AgentEvent & { agent: string };

export type Emit = (event: AgentEvent) => void;
