/** What the agent is doing now: its task list, and a line that moves only while it works. */
import type { AgentEvent } from '../../core/events.ts';
import type { TodoItem } from '../../features/todo/index.ts';
import type { Phrase } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';
import { bold, cyan, dim, green } from './style.ts';
import { expandTabs, linesOf, oneLine } from './text.ts';

export const TICK_MS = 200;
const SPINNER = '⠋⠙⠸⠴⠦⠇';
const TODO_ROWS = 5;

function todoRow({ text, status }: TodoItem): string {
  if (status === 'completed') return `${green('✓')} ${dim(oneLine(text))}`;
  return status === 'in_progress' ? `${cyan('◐')} ${bold(oneLine(text))}` : `${dim('○')} ${oneLine(text)}`;
}

export class Progress {
  #todos: TodoItem[] = [];
  #activity: Phrase | undefined;
  #phase: Phrase | undefined;
  /** When the request that failed is sent again. */
  #retryAt = 0;
  #streaming = false;
  readonly #live = new Map<string, string[] | undefined>();
  readonly #words = new Map<string, Phrase | undefined>();

  /** What features have put in the status line. */
  get words(): Phrase[] {
    return [...this.#words.values()].flatMap((word) => word ?? []);
  }

  get doing(): Phrase | undefined {
    const seconds = Math.ceil((this.#retryAt - Date.now()) / 1000);
    if (seconds > 0) return phrase('progress.retry', { seconds });
    return this.#phase ?? this.#activity;
  }

  /** The spinner's pace. Arriving text shows progress by itself, so the spinner then saves its output. */
  get tickMs(): number {
    return this.#streaming ? 1000 : TICK_MS;
  }

  handle(event: AgentEvent): void {
    this.#streaming = event.type === 'text';
    if (event.type === 'retry') this.#retryAt = Date.now() + event.delayMs;
    else if (event.type === 'turn_end') this.#retryAt = 0;
    if (event.type === 'live') this.#live.set(event.key, event.rows);
    else if (event.type === 'status') this.#words.set(event.key, event.word);
    else if (event.type === 'todos') this.#todos = event.items;
    else if (event.type === 'activity') this.#activity = event.phrase;
    else if (event.type === 'waiting') this.#phase = phrase('provider.waiting', { seconds: event.seconds });
    else if (event.type === 'reasoning') this.#phase = phrase('progress.thinking');
    else if (!event.type.endsWith('_changed')) this.#phase = undefined;
    if (event.type === 'session_changed') this.#todos = [];
    if (event.type === 'turn_start' && this.#todos.every(({ status }) => status === 'completed')) this.#todos = [];
  }

  /** What features have put in the live region. Spaces are kept, so that columns stay in line. */
  liveRows(): string[] {
    return [...this.#live.values()].flatMap((rows = []) => rows.flatMap((row) => linesOf(expandTabs(row))));
  }

  /** A long list shows the part around the first open item. */
  todoRows(): string[] {
    const todos = this.#todos;
    if (todos.length <= TODO_ROWS) return todos.map(todoRow);
    const open = todos.findIndex(({ status }) => status !== 'completed');
    const first = Math.max(0, Math.min(open < 0 ? Infinity : open - 1, todos.length - TODO_ROWS + 1));
    const done = todos.filter(({ status }) => status === 'completed').length;
    return [...todos.slice(first, first + TODO_ROWS - 1).map(todoRow), dim(`  … ✓ ${done}/${todos.length}`)];
  }
}

export function formatDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function spinnerRow(label: string, elapsedMs: number, tickMs: number, hint: string): string {
  const mark = SPINNER.charAt(Math.floor(elapsedMs / tickMs) % SPINNER.length);
  return `${cyan(mark)} ${oneLine(label)} ${dim(`${formatDuration(elapsedMs)} · ${hint}`)}`;
}
