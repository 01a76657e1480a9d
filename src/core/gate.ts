import type { Phrase } from '../i18n/index.ts';
import type { Awaitable, ToolCall } from './messages.ts';
import type { Confinement, Effect, FileChange, View } from './tool.ts';

export const MODES = ['plan', 'ask', 'edit', 'auto', 'full'] as const;
export type Mode = (typeof MODES)[number];

export interface Question {
  decision: 'ask';
  confinement: Confinement;
  /** Why this needs approval, where the preview does not make it plain. */
  reasons: Phrase[];
  /** What "for this session" and "always" would allow. Empty when no narrow rule exists. */
  rules: string[];
  /** For an ordinary edit in the project: the rule that allows all such edits. */
  allEdits?: string;
  /** It is asked, or asked again, because a change that precedes it was cut down or has failed. */
  afterCut?: true;
  /** Further harmless rules that the person may accept in the same breath. */
  preset?: string[];
  /** The command-line flag that would allow the call in an unattended run. Empty if none would. */
  flag: string;
  /** Added to the model's result if the call is refused. */
  advice?: string;
}

export type Verdict =
  | { decision: 'allow'; confinement: Confinement }
  | Question
  /** `showPreview` lets people see what the call would have done. */
  | { decision: 'deny'; reason: Phrase; advice?: string; showPreview?: boolean };

export interface Gate {
  decide(tool: string, effects: Effect[]): Awaitable<Verdict>;
  grant(rules: string[], scope: 'session' | 'project'): Awaitable<void>;
}

/** One thing that needs approval: a command, a change to a file, or any other call. */
export interface ApprovalItem extends Pick<Question, 'reasons' | 'rules' | 'allEdits' | 'preset'> {
  call: ToolCall;
  /** The ids of further calls that the preview includes, where several edits change one file. */
  laterCalls?: string[];
  subject: string;
  preview?: View;
  /** Set if the change can be amended. It gives the real text, since the preview has its secrets masked. */
  unmasked?(): FileChange;
}

/** A yes that also keeps rules, for this session or for this project. */
export interface Offer {
  choice: 'edits' | 'session' | 'project' | 'preset';
  label: Phrase;
  session?: string[];
  project?: string[];
}

export interface ApprovalRequest {
  /** Who asks. A question from the background must not take the keyboard. */
  agent: { id: string; name?: string; background?: boolean };
  /** In the order that they would run. */
  items: ApprovalItem[];
  offers: Offer[];
  /** The answer may leave items out. */
  divisible?: boolean;
}

export interface Approval {
  /** `again` is no answer: the mode or the rules may have changed, so the question is to be decided anew. */
  choice: 'once' | Offer['choice'] | 'no' | 'again';
  /** With `no`: passed to the model. */
  note?: string;
  /** The positions of the items that are left out. */
  omitted?: number[];
  /** By an item's position, the text that its file gets in place of the one proposed. */
  amended?: Record<number, string>;
}

export interface Approver {
  /** Must close its prompt when the signal fires. */
  (request: ApprovalRequest, signal: AbortSignal): Promise<Approval>;
  /** Each call is asked about alone, just before it runs, and a no concerns only that call. */
  oneByOne?: boolean;
}
