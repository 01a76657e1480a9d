/**
 * A tool never asks for permission. `prepare` declares what a call would touch, and approval, plan mode,
 * parallelism and undo all follow from that. An error thrown by a tool becomes the model's result.
 */

import type { Phrase } from '../i18n/index.ts';
import type { Agent, Turn } from './agent.ts';
import type { Awaitable, Image, JsonObject, ToolCall } from './messages.ts';
import type { ToolSpec } from './model.ts';

export type Effect =
  /** `path` is absolute with links resolved; `named` is the absolute path as the model gave it. */
  | { kind: 'read' | 'write'; path: string; named: string }
  /** With `typedInto`, `command` holds the keys for a program that is running already. */
  | { kind: 'command'; command: string; unsandboxed?: boolean; typedInto?: { line: string; confinement: Confinement } }
  | { kind: 'host'; host: string }
  /** Code that weft cannot see into: a plugin's stated access, or `unknown` for an MCP tool. */
  | { kind: 'opaque'; name: string; access: 'read' | 'write' | 'execute' | 'unknown' }
  /** Needs a person's consent for a reason of its own, and leaves the project alone. `always` asks in `full` mode too. */
  | { kind: 'consent'; reason: Phrase; always?: true }
  /** Needs no permission itself, but must not overlap with other calls. */
  | { kind: 'exclusive' };

export interface FileChange {
  type: 'change';
  /** As shown to people: relative inside the project. */
  path: string;
  /** Absent for a new file. */
  before?: string;
  /** Absent for a deleted file. */
  after?: string;
}

/** Something for a front end to draw. All of it is untrusted text. */
export type View = FileChange | { type: 'command' | 'text' | 'markdown'; text: string };

export interface ToolOutput {
  text: string;
  /** True unless set. */
  ok?: boolean;
  images?: Image[];
  /** For people only; the model gets `text`. */
  view?: View;
  brief?: Phrase;
  /** weft has nothing to tell the model but that the call is over. A command has left no job, and met no obstacle. */
  uneventful?: boolean;
  /** The call did not run, because a rule, a hook or a person said no. */
  refused?: true;
}

/** Where a command may write: anywhere, in the project, or nowhere. */
export type Confinement = 'none' | 'project' | 'read-only';

/** By path, the content that files will have once the calls previewed so far have run. */
export type PlannedFiles = Map<string, Buffer>;

export interface Action {
  effects: Effect[];
  /** The call's subject in a line: a path, a command, a query. */
  subject: string;
  /** What a person approves. May read files and throw, but changes nothing. A change builds on `planned` and adds to it. */
  preview?(planned?: PlannedFiles): Awaitable<View>;
  /** The action that gives the previewed file this text instead, and the tool's arguments that describe that change. */
  amend?(text: string): { action: Action; args: JsonObject };
  /** Keeps other wefts off the call's file during `task`, which is the run with all that wraps it, such as its checkpoint. */
  locked?<T>(task: () => Promise<T>, signal: AbortSignal): Promise<T>;
  /**
   * Starts a program that `run` will wait for, so that it works while the hooks around the run get ready. It is called
   * once the call is allowed, and must change and reveal nothing.
   */
  begin?(): Promise<void>;
  run(confinement: Confinement): Awaitable<ToolOutput>;
}

/** A call that the gate has judged, with the confinement that it runs under if it is allowed. */
export interface JudgedCall {
  call: ToolCall;
  action: Action;
  confinement: Confinement;
}

export interface CallContext {
  id: string;
  agent: Agent;
  turn: Turn;
  /** Live output for people, while the call runs. */
  progress(text: string): void;
}

export interface Tool<Args = JsonObject> extends ToolSpec {
  /** How a model with a small window is offered the tool: not at all, or with this description and only these arguments. */
  lean?: 'omitted' | { description: string; arguments: string[] };
  /** Gets arguments that fit `parameters`. Runs before the gate, so it must reveal no file's content. */
  prepare(args: Args, context: CallContext): Awaitable<Action>;
}

/** Erases the argument type, which the call path enforces through the schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool as unknown as Tool;
}

export function objectSchema(properties: Record<string, JsonObject>, required: string[] = []): JsonObject {
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

/** Whether the effect can alter the project in any way. */
export function mayChangeFiles(effect: Effect): boolean {
  return effect.kind === 'write' || effect.kind === 'command' || (effect.kind === 'opaque' && effect.access !== 'read');
}
