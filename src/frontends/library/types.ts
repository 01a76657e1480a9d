/** What scripts and the library rely on. It imports nothing, because the package ships it as its type declarations. */

export type Mode = 'plan' | 'ask' | 'edit' | 'auto' | 'full';

/** Tokens. `input` excludes the cached ones. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface ResultEvent {
  type: 'result';
  status: 'done' | 'denied' | 'limit' | 'error' | 'interrupted';
  /** The last reply's text. */
  text: string;
  /** With `outputSchema`: the value that `text` holds. */
  output?: unknown;
  steps: number;
  usage: Usage;
  /** US dollars; null when a price is unknown. */
  cost: number | null;
  /** Calls refused because nobody could approve them, each with the flag that would allow it. */
  denied: { tool: string; subject: string; flag: string }[];
  error?: string;
}

export type WeftEvent =
  | { type: 'session'; id: string; provider: string; model: string; mode: Mode; cwd: string }
  | { type: 'text' | 'reasoning'; delta: string }
  | { type: 'tool_call'; id: string; name: string; args: Record<string, unknown> }
  | { type: 'tool_result'; id: string; ok: boolean; output: string }
  | { type: 'files_changed'; id: string; files: { path: string; kind: 'created' | 'changed' | 'deleted' }[] }
  | { type: 'retry'; error: string; delayMs: number }
  | { type: 'usage'; model: string; purpose: string; usage: Usage; cost: number | null }
  | { type: 'compaction'; method: 'clear' | 'summary' | 'trim'; tokensBefore: number; tokensAfter: number }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; code: string; text: string }
  | ResultEvent;

export interface ApprovalRequest {
  id: string;
  tool: string;
  args: Record<string, unknown>;
  /** The path, command or address. */
  subject: string;
  /** The diff, or the exact command. */
  preview: string;
  reasons: string[];
  /** The sub-agent that asks, if it is one. */
  agent?: string;
}

export interface ToolContext {
  /** The working folder, which with `worktree` is in the copy. */
  cwd: string;
  signal: AbortSignal;
  progress(text: string): void;
  /** Calls one of the model's tools, with the same rules, approvals and masks. */
  call(tool: string, args?: Record<string, unknown>): Promise<{ ok: boolean; text: string }>;
}

export interface CustomTool {
  name: string;
  description: string;
  /** Decides when the tool needs approval. `execute` unless set. */
  permission?: 'read' | 'write' | 'execute';
  /** A JSON Schema of an object. A call that does not fit it never reaches `execute`. */
  parameters?: Record<string, unknown>;
  /** Seconds, 120 unless set. */
  timeout?: number;
  /** Returns text, or any value, which the model gets as JSON. */
  execute(args: Record<string, unknown>, context: ToolContext): unknown;
}

/** Each setting works like the flag of the same name, over the user's own settings and environment. */
export interface AgentOptions {
  cwd?: string;
  /** Stands in for `process.env`. */
  env?: Record<string, string | undefined>;
  provider?: string;
  model?: string;
  protocol?: 'anthropic' | 'openai-responses' | 'openai-chat' | 'gemini' | 'ollama';
  baseUrl?: string;
  apiKey?: string;
  thinking?: 'off' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';
  context?: number;
  maxTokens?: number;
  mode?: Mode;
  allow?: string[];
  deny?: string[];
  fallback?: string[];
  addDirs?: string[];
  trust?: boolean;
  maxSteps?: number;
  maxCost?: number;
  appendSystemPrompt?: string;
  /** The JSON Schema itself, which every answer must fit. */
  outputSchema?: Record<string, unknown>;
  name?: string;
  noSession?: boolean;
  /** Works in a copy of the project: the one of this name, or with `true` a new one. */
  worktree?: string | boolean;
  /** The id or name of a stored session to continue. */
  resume?: string;
  tools?: CustomTool[];
  /** Only `true` lets the call run. Without this, whatever needs approval is refused. */
  approve?(request: ApprovalRequest): boolean | Promise<boolean>;
  onEvent?(event: WeftEvent): void;
}

export interface WeftAgent {
  readonly sessionId: string;
  /** One turn of the conversation. A failure of the provider or a limit is a result, not a rejection. */
  run(prompt: string, options?: { signal?: AbortSignal }): Promise<ResultEvent>;
  /** Runs a slash command, such as `/review` or `/undo`, and resolves with all that it showed. */
  command(line: string, options?: { signal?: AbortSignal }): Promise<string>;
  /** Ends the turn in progress, jobs and MCP servers. */
  close(): Promise<void>;
}

export type CreateAgent = (options?: AgentOptions) => Promise<WeftAgent>;
