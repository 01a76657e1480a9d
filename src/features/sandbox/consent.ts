/** Decides whether sandboxed commands may connect to a host: by the rules, or else by asking once. */

import { requestApproval } from '../../core/approval.ts';
import type { Question, Verdict } from '../../core/gate.ts';
import { newId } from '../../host/private-files.ts';
import { translate } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';
import type { Reporter } from './reporter.ts';

/** A registry that serves its index and its files from different hosts is one question. */
const REGISTRIES = [
  ['pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io'],
  ['proxy.golang.org', 'sum.golang.org'],
  ['rubygems.org', 'index.rubygems.org'],
].map((hosts) => hosts.map((host) => `${host}:443`));

/** A command, for as long as it runs. The answers that were given for it end with it. */
interface Asker {
  line: string;
  ended: AbortController;
  /** By `host:port`: why it was refused, or nothing if it was allowed. */
  answers: Map<string, Promise<string | undefined>>;
}

const newAsker = (line: string): Asker => ({ line, ended: new AbortController(), answers: new Map() });

export class HostConsent {
  readonly #context: FeatureContext;
  readonly #reporter: Reporter;
  /** A connection does not say whose it is, so it counts as the latest command's. The first entry stands for daemons. */
  readonly #askers = [newAsker('')];

  constructor(context: FeatureContext, reporter: Reporter) {
    this.#context = context;
    this.#reporter = reporter;
  }

  /** Returns the function to call when the command has ended. */
  commandStarted(line: string): () => void {
    const asker = newAsker(line);
    this.#askers.push(asker);
    return () => {
      this.#askers.splice(this.#askers.indexOf(asker), 1);
      asker.ended.abort();
    };
  }

  /** Why the connection may not be made. Nothing if it may. */
  async refusal(hostname: string, port: number): Promise<string | undefined> {
    const host = `${hostname}:${port}`;
    const names = hostname === '127.0.0.1' ? [host, `localhost:${port}`] : [host];
    const verdicts = await Promise.all(names.map((name) => this.#decide([name])));
    const denial = verdicts.find((verdict) => verdict.decision === 'deny');
    if (denial) return this.#refuse(host, translate(denial.reason, 'en'));
    if (verdicts.some(({ decision }) => decision === 'allow')) return undefined;

    const asker = this.#askers.at(-1) as Asker;
    for (const earlier of this.#askers.slice(0, -1))
      if (earlier.answers.has(host) && !(await earlier.answers.get(host))) return undefined;
    if (!asker.answers.has(host)) {
      const hosts = REGISTRIES.find((group) => group.includes(host)) ?? [host];
      const answer = this.#ask(asker, host, hosts).catch(() => 'The command has ended.');
      for (const one of hosts) asker.answers.set(one, answer);
    }
    return asker.answers.get(host);
  }

  async #decide(hosts: string[]): Promise<Verdict> {
    return this.#context.agent.gate.decide(
      'network',
      hosts.map((host) => ({ kind: 'host', host })),
    );
  }

  async #ask({ line, ended }: Asker, host: string, hosts: string[]): Promise<string | undefined> {
    const together = await this.#decide(hosts);
    const { rules, flag } = (together.decision === 'ask' ? together : await this.#decide([host])) as Question;
    const scope = this.#reporter.runningScope;
    const subject = hosts.map((one) => one.replace(/(?<=[a-z]):(80|443)$/, '')).join(', ');
    const item = {
      call: { type: 'call', id: `network-${newId()}`, name: 'network', args: { host: subject } } as const,
      subject,
      preview: line ? ({ type: 'text', text: line } as const) : undefined,
      reasons: [phrase('sandbox.connects', { host: subject })],
      rules,
    };
    const isSettled = async (): Promise<boolean> => (await this.#decide([host])).decision === 'allow';
    const asking = { items: [item], isSettled, ...(!scope && { background: true }) };
    const agent = scope?.agent ?? this.#context.agent;
    const answer = await this.#context.shell.waits.whileAsking(() => requestApproval(agent, asking, ended.signal));
    if (!answer) {
      this.#reporter.lastScope?.turn.denied.push({ tool: 'network', subject, flag });
      this.#context.notify(phrase('sandbox.needsRule', { host: subject, flag }), 'warning');
      return this.#refuse(
        host,
        `It needs approval, which nobody can give in this run; ${flag} would allow it. Do not work around it.`,
      );
    }
    if (answer.choice !== 'no') return undefined;
    return this.#refuse(
      host,
      answer.note ? `The user declined and said: ${answer.note}` : 'The user declined. Do not work around it.',
    );
  }

  #refuse(host: string, why: string): string {
    const text = `The sandbox refused a connection to ${host}. ${why}`;
    this.#reporter.tell(text);
    return text;
  }
}
