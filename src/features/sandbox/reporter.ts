/** What the sandbox has to say reaches the model with the result of the running call, or else at its next step. */

import type { Scope } from '../../core/agent.ts';
import { note } from '../../core/messages.ts';
import type { ToolOutput } from '../../core/tool.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';

export class Reporter {
  readonly #context: Pick<FeatureContext, 'agent' | 'notify'>;
  readonly #calls: { scope: Scope; remarks: Set<string> }[] = [];
  #lastScope: Scope | undefined;

  constructor(context: Pick<FeatureContext, 'agent' | 'notify'>) {
    this.#context = context;
  }

  /** The latest call that is still running. */
  get runningScope(): Scope | undefined {
    return this.#calls.at(-1)?.scope;
  }

  get lastScope(): Scope | undefined {
    return this.#lastScope;
  }

  /** Whether the running call has been told something already. */
  get hasTold(): boolean {
    return Boolean(this.#calls.at(-1)?.remarks.size);
  }

  async around(scope: Scope, run: () => Promise<ToolOutput>): Promise<ToolOutput> {
    const call = { scope, remarks: new Set<string>() };
    this.#calls.push(call);
    this.#lastScope = scope;
    try {
      const output = await run();
      return { ...output, text: [output.text, ...call.remarks].join('\n') };
    } finally {
      this.#calls.splice(this.#calls.indexOf(call), 1);
    }
  }

  tell(forModel: string, forUser?: Phrase): void {
    const { agent } = this.#context;
    if (forUser) this.#context.notify(forUser, 'warning');
    const [call, message] = [this.#calls.at(-1), note('sandbox', forModel)];
    if (call) call.remarks.add(`[${forModel}]`);
    else if (!agent.inbox.notes.some(({ text }) => text === message.text)) agent.inbox.add(message);
  }
}
