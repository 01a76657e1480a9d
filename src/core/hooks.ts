import type { Phrase } from '../i18n/index.ts';
import type { Agent, Scope } from './agent.ts';
import type { Prepared } from './approval.ts';
import type { ProviderError } from './errors.ts';
import type { TurnResult } from './events.ts';
import type { ApprovalItem } from './gate.ts';
import type { AssistantMessage, Awaitable, ToolCall, UserMessage } from './messages.ts';
import type { ModelRequest } from './model.ts';
import type { JudgedCall, ToolOutput } from './tool.ts';

/** Where features join the loop and the call path. Hooks also run for sub-agents, whose `agent.parent` is set. */
export interface Hooks {
  /** Before the prompts are logged. Throwing ends the turn. Notes added to the inbox precede the prompts. */
  turnStart?(scope: Scope, prompts: readonly UserMessage[]): Awaitable<void>;
  /** Like `turnStart`, but also for messages that the user sends in the middle of a turn. */
  beforePrompts?(scope: Scope, prompts: readonly UserMessage[]): Awaitable<void>;
  /** Facts by topic that the model must always have. Each is sent again when it changes or is compacted away. */
  facts?(agent: Agent): Record<string, string>;
  /** Text that a compaction must carry over, for state that the model otherwise knows from tool results. */
  carryOver?(agent: Agent): string | undefined;
  /** The place to compact, or to stop the turn by throwing. */
  beforeRequest?(scope: Scope): Awaitable<void>;
  /** May adjust the outgoing request, but must keep its prefix. */
  shapeRequest?(scope: Scope, request: ModelRequest): ModelRequest;
  /** Returns true after removing the cause, and the request is sent again. */
  recover?(scope: Scope, error: ProviderError): Awaitable<boolean>;
  /** May mend a reply before it is logged. */
  shapeReply?(scope: Scope, reply: AssistantMessage): Awaitable<AssistantMessage>;
  /** May change the call that runs (the log keeps the original), or throw to refuse it. Precedes validation. */
  shapeCall?(scope: Scope, call: ToolCall): Awaitable<ToolCall>;
  /** Before the gate. May change what is judged, or answer in the call's place. */
  vetCall?(scope: Scope, prepared: Prepared): Awaitable<Prepared | ToolOutput>;
  /** Extra lines for the approval prompt. */
  warnings?(scope: Scope, call: JudgedCall): Awaitable<Phrase[]>;
  /** A person is about to be asked for approval. */
  onApproval?(items: ApprovalItem[]): void;
  /** Wraps an allowed call. The first hook is outermost. */
  aroundRun?(scope: Scope, call: JudgedCall, run: () => Promise<ToolOutput>): Promise<ToolOutput>;
  /** After all the calls of one reply have their results. */
  afterCalls?(scope: Scope): Awaitable<void>;
  /** After `afterCalls`. Returns the model's final answer if it has given one in advance, and no request is sent for it. */
  readyAnswer?(scope: Scope): Awaitable<string | undefined>;
  /** The model has finished. Returns true after adding a note to the inbox, and the turn goes on. */
  beforeFinish?(scope: Scope): Awaitable<boolean>;
  turnEnd?(scope: Scope, result: TurnResult): Awaitable<void>;
}
