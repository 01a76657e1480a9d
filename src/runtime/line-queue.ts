/** Takes each entered line to the app, in order. A line is either acted on or given back; none is dropped. */

import { BusyError, phraseOf } from '../core/errors.ts';
import type { AgentEvent } from '../core/events.ts';
import type { UserMessage } from '../core/messages.ts';
import type { App } from './app.ts';
import { runSlashCommand } from './slash.ts';
import { runUserCommand } from './user-command.ts';

export interface LineQueueHost {
  /** Shows a command as it starts. A message is shown when it enters the conversation. */
  echo(line: string): void;
  giveBack(lines: string[]): void;
  changed(): void;
  /** A command has run in the middle of work. */
  ranBeside(): void;
}

export const looksLikeCommand = (line: string): boolean => /^\s*(\/[\p{L}\p{N}_:-]+(\s|$)|(exit|quit)$)/u.test(line);
const isShellLine = (line: string): boolean => /^!\s*\S/.test(line);

export class LineQueue {
  readonly #app: App;
  readonly #host: LineQueueHost;
  readonly #queue: string[] = [];
  /** Sent, but not yet in the conversation. */
  #sending: string | undefined;
  #open = false;
  #running = false;
  #inTurn = false;
  #sideCommands = 0;

  constructor(app: App, host: LineQueueHost) {
    this.#app = app;
    this.#host = host;
  }

  get working(): boolean {
    return this.#running || this.#app.agent.busy;
  }

  /** Whether a question that comes now is the agent's, and not the reply to a command. */
  get agentMayPrompt(): boolean {
    return this.#inTurn && this.#sideCommands === 0;
  }

  get waiting(): string[] {
    const steered = this.#steered().map(({ text }) => text);
    return [...(this.#sending ? [this.#sending] : []), ...steered, ...this.#queue];
  }

  /** Begins to act on the lines, which were only gathered until now. `first` is a message from the command line. */
  start(first: string): void {
    if (first.trim()) this.#queue.unshift(first);
    this.#open = true;
    void this.#drain();
  }

  stop(): void {
    this.#open = false;
  }

  handle(event: AgentEvent): void {
    if (event.type === 'user') {
      this.#sending = undefined;
      this.#steer();
    } else if (event.type === 'inbox_changed' && this.#app.agent.inbox.wakes) setImmediate(() => this.#drain());
    else if (event.type === 'turn_start') this.#inTurn = true;
    else if (event.type === 'turn_end') {
      this.#inTurn = false;
      // The waiting lines assumed that the turn would succeed, so they go back to the person.
      if (event.result.error) this.#reclaim();
      setImmediate(() => this.#drain());
    }
  }

  /** With `beside`, a command does not wait for the line that is running. */
  submit(line: string, beside = false): void {
    if ((this.#app.agent.busy || beside) && looksLikeCommand(line)) void this.#runBeside(line);
    else {
      this.#queue.push(line);
      this.#steer();
      void this.#drain();
    }
  }

  /** Takes the latest line that still waits out of the queue. */
  takeBack(): string | undefined {
    if (this.#queue.length > 0) return this.#queue.pop();
    const message = this.#steered().at(-1);
    return message && this.#app.agent.inbox.remove(message) ? message.text : undefined;
  }

  interrupt(): void {
    this.#reclaim();
    this.#app.agent.interrupt();
  }

  /** Hands the running work the messages at the head of the queue, once none is ahead of them. */
  #steer(): void {
    if (!this.#app.agent.busy || this.#sending) return;
    const command = this.#queue.findIndex((line) => looksLikeCommand(line) || isShellLine(line));
    for (const line of this.#queue.splice(0, command < 0 ? Infinity : command))
      this.#app.agent.inbox.add({ role: 'user', text: line, typed: true });
  }

  #reclaim(): void {
    this.#host.giveBack([...this.#takeSteered(), ...this.#queue.splice(0)]);
  }

  /** The messages that wait in the agent's inbox for its next step. */
  #steered(): UserMessage[] {
    return this.#app.agent.inbox.prompts.filter(({ text }) => text !== this.#sending);
  }

  #takeSteered(): string[] {
    const steered = this.#steered();
    for (const message of steered) this.#app.agent.inbox.remove(message);
    return steered.map(({ text }) => text);
  }

  /** A command that cannot run in the middle of work waits for its end. */
  async #runBeside(line: string): Promise<void> {
    this.#sideCommands++;
    try {
      await runSlashCommand(this.#app, line);
    } catch (error) {
      if (error instanceof BusyError) this.#queue.push(line);
      else this.#app.notify(phraseOf(error), 'error');
    }
    this.#sideCommands--;
    this.#host.ranBeside();
    this.#host.changed();
    await this.#drain();
  }

  async #drain(): Promise<void> {
    while (this.#open && !this.working) {
      this.#queue.unshift(...this.#takeSteered());
      const line = this.#queue.shift();
      if (line === undefined && !this.#app.agent.inbox.wakes) return;
      this.#running = true;
      this.#host.changed();
      await this.#run(line).catch((error: unknown) => this.#app.notify(phraseOf(error), 'error'));
      if (this.#sending) this.#host.giveBack([this.#sending]);
      this.#sending = undefined;
      this.#running = false;
      this.#host.changed();
    }
  }

  /** Without a line, the turn answers the notes that woke the agent. */
  async #run(line: string | undefined): Promise<void> {
    const app = this.#app;
    if (line === undefined) {
      app.agent.inbox.letSleep();
      return void (await app.agent.work((turn) => app.runTurn([], turn)));
    }
    if (isShellLine(line)) return runUserCommand(app, line.slice(1).trim());
    if (looksLikeCommand(line)) {
      this.#host.echo(line);
      if (await runSlashCommand(app, line)) return;
    }
    this.#sending = line;
    await app.send({ role: 'user', text: line, typed: true });
  }
}
