/** An agent is one conversation with its own model, inbox and running turn. Several can work at the same time. */

import { setMaxListeners } from 'node:events';
import { BusyError, NoProviderError } from './errors.ts';
import type { Denial, Emit, NamedEvent } from './events.ts';
import type { Approver, Gate } from './gate.ts';
import type { Hooks } from './hooks.ts';
import { Inbox } from './inbox.ts';
import type { Model, Thinking } from './model.ts';
import type { Tool } from './tool.ts';
import type { Transcript } from './transcript.ts';

/** The id of the agent that the user talks to. */
export const MAIN_AGENT = 'main';

/** One request of the user and all the work for it. */
export interface Turn {
  readonly signal: AbortSignal;
  readonly maxSteps: number;
  steps: number;
  /** The calls that were refused because nobody could approve them. */
  readonly denied: Denial[];
}

/** A turn with a signal of its own, whose steps and refusals count for another. */
export function countingWith(counts: Omit<Turn, 'signal'>, signal: AbortSignal): Turn {
  return {
    signal,
    maxSteps: counts.maxSteps,
    denied: counts.denied,
    get steps() {
      return counts.steps;
    },
    set steps(steps) {
      counts.steps = steps;
    },
  };
}

export interface Scope {
  agent: Agent;
  turn: Turn;
  /** The user wrote this call, as with `!command`. It needs no approval, and the user's hooks do not see it. */
  typedByUser?: true;
}

/** What an agent needs from its surroundings. The functions give what may change during a session. */
export interface AgentSetup {
  id: string;
  /** What people call it, as in an approval. The agent that the user talks to has none. */
  name?: string;
  /** It works while the user does something else, so its questions must not take the keyboard. */
  background?: boolean;
  transcript(): Transcript;
  /** The tools that can run now. The transcript's prefix may list more. */
  tools(): ReadonlyMap<string, Tool>;
  maxSteps(): number;
  hooks(): readonly Hooks[];
  gate: Gate;
  /** Absent when nobody can answer. */
  approve: Approver | undefined;
  publish(event: NamedEvent): void;
  /** Masks secrets, and cuts a long result down to its head and tail with a pointer to the whole. */
  fit(output: string): string;
  /** Removes the paths that `fit` put in, which differ even between two equal outputs. */
  withoutPointers(output: string): string;
}

export class Agent {
  readonly id: string;
  readonly name: string | undefined;
  readonly background: boolean | undefined;
  /** Set on a sub-agent. */
  readonly parent: Agent | undefined;
  readonly gate: Gate;
  readonly approve: Approver | undefined;
  readonly fit: AgentSetup['fit'];
  readonly withoutPointers: AgentSetup['withoutPointers'];
  readonly inbox: Inbox = new Inbox(() => this.emit({ type: 'inbox_changed' }));
  readonly #setup: AgentSetup;
  readonly #hooksByMember = new Map<keyof Hooks, Hooks[]>();
  #model: Model | undefined;
  #thinking: Thinking | undefined;
  #work: { stop: AbortController; done: Promise<unknown> } | undefined;

  constructor(setup: AgentSetup, parent?: Agent) {
    this.#setup = setup;
    this.parent = parent;
    this.id = setup.id;
    this.name = setup.name;
    this.background = setup.background;
    this.gate = setup.gate;
    this.approve = setup.approve;
    this.fit = setup.fit;
    this.withoutPointers = setup.withoutPointers;
  }

  readonly emit: Emit = (event) => this.#setup.publish({ ...event, agent: this.id });

  get transcript(): Transcript {
    return this.#setup.transcript();
  }

  get tools(): ReadonlyMap<string, Tool> {
    return this.#setup.tools();
  }

  get hooks(): readonly Hooks[] {
    return this.#setup.hooks();
  }

  /** In order, the hooks that have this member. Most features have few, and every step asks for several. */
  hooksWith<Name extends keyof Hooks>(name: Name): readonly Required<Pick<Hooks, Name>>[] {
    const found = this.#hooksByMember.get(name) ?? this.hooks.filter((hooks) => hooks[name]);
    this.#hooksByMember.set(name, found);
    return found as Required<Pick<Hooks, Name>>[];
  }

  get model(): Model {
    if (!this.#model) throw new NoProviderError();
    return this.#model;
  }

  get thinking(): Thinking | undefined {
    return this.#thinking;
  }

  get busy(): boolean {
    return this.#work !== undefined;
  }

  setModel(model: Model): void {
    this.#model = model;
    this.emit({ type: 'model_changed' });
  }

  setThinking(level: Thinking | undefined): void {
    this.#thinking = level;
    this.emit({ type: 'model_changed' });
  }

  /** Makes a sub-agent that is set up like this one except for `changes`. `listen` also gets its events. */
  spawn(changes: Partial<AgentSetup> & Pick<AgentSetup, 'id' | 'transcript'>, listen?: Emit): Agent {
    const publish = (event: NamedEvent): void => {
      this.#setup.publish(event);
      listen?.(event);
    };
    const child = new Agent({ ...this.#setup, publish, ...changes }, this);
    child.#model = this.#model;
    child.#thinking = this.#thinking;
    return child;
  }

  /**
   * Runs one piece of work that `interrupt` can stop, such as a turn, a loop or a compaction. An agent does one at a
   * time. Work `within` another agent's turn also stops with that turn, and counts against its limit of steps.
   */
  async work<T>(task: (turn: Turn) => Promise<T>, within?: Turn): Promise<T> {
    if (this.#work) throw new BusyError();
    const stop = new AbortController();
    const signal = within ? AbortSignal.any([stop.signal, within.signal]) : stop.signal;
    // Parallel calls all listen to this one signal, which is no leak.
    setMaxListeners(0, signal);
    const turn = countingWith(within ?? { maxSteps: this.#setup.maxSteps(), steps: 0, denied: [] }, signal);
    const done = Promise.resolve(turn).then(task);
    this.#work = { stop, done };
    try {
      return await done;
    } finally {
      this.#work = undefined;
    }
  }

  interrupt(): void {
    this.#work?.stop.abort();
  }

  /** Interrupts the work, and resolves once it has ended. */
  async stop(): Promise<void> {
    this.interrupt();
    await this.#work?.done.catch(() => {});
  }
}
