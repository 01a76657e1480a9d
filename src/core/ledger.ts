import { untilAborted } from './abort.ts';
import { LimitError, WeftError } from './errors.ts';
import type { NamedEvent } from './events.ts';
import { type AssistantMessage, promptTokens, type Usage } from './messages.ts';
import type { Bill, Model, ModelInfo, ModelRequest, Price, StreamEvent } from './model.ts';
import { phrase } from './phrases.ts';
import { prefixTokens, sumTokens } from './tokens.ts';

export interface Spending {
  usage: Usage;
  /** US dollars; unknown once any request had no price. */
  cost: number | undefined;
}

export const NOTHING_SPENT: Spending = { usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }, cost: 0 };

function isOffPeak({ peakHours }: Price): boolean {
  if (!peakHours) return false;
  const now = new Date();
  return [0, 6].includes(now.getUTCDay()) || !peakHours.includes(now.getUTCHours());
}

function costOf(usage: Usage, price: Price | undefined): number | undefined {
  if (!price) return undefined;
  const rates = price.tiers?.findLast((tier) => promptTokens(usage) > tier.inputTokensAbove) ?? price;
  const cached =
    usage.cacheRead * (rates.cacheRead ?? rates.input) + usage.cacheWrite * (rates.cacheWrite ?? rates.input);
  return (usage.input * rates.input + cached + usage.output * rates.output) / (isOffPeak(price) ? 2e6 : 1e6);
}

/** The most that one request to the model can cost: a full window, none of it cached, and the longest reply. */
function ceilingOf({ window, maxOutput, price }: ModelInfo): number {
  const uncached = (key: 'input' | 'cacheWrite'): number =>
    costOf({ ...NOTHING_SPENT.usage, [key]: window, output: maxOutput }, price) ?? 0;
  return Math.max(uncached('input'), uncached('cacheWrite'));
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = (key: keyof Usage): number => a[key] + b[key];
  return { input: sum('input'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite'), output: sum('output') };
}

/** A sum is unknown as soon as one of its parts is. */
export function addCost(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? undefined : a + b;
}

export function addSpending(a: Spending, b: Spending): Spending {
  return { usage: addUsage(a.usage, b.usage), cost: addCost(a.cost, b.cost) };
}

/** For a server that reports no usage, which would otherwise look free and never reach a budget. */
function estimatedUsage({ system, tools, messages }: ModelRequest, reply: AssistantMessage): Usage {
  const input = prefixTokens({ system, tools }) + sumTokens(messages);
  return { ...NOTHING_SPENT.usage, input, output: reply.usage?.output || sumTokens([reply]) };
}

/** One budget for every request of this process: the main agent's, sub-agents' and side requests. */
export class Ledger {
  total: Spending = NOTHING_SPENT;
  readonly #maxCost: number | undefined;
  readonly #publish: (event: NamedEvent) => void;
  /** The requests under way, each with the most that it can cost. */
  readonly #running = new Map<Promise<unknown>, number>();
  /** The model inside each metered one. */
  readonly #unmetered = new WeakMap<Model, Model>();
  /** A service that reports its own costs may charge more than the price says: up to this factor, or this sum, so far. */
  #highestMarkup = 1;
  #highestCost = 0;

  constructor(maxCost: number | undefined, publish: (event: NamedEvent) => void) {
    this.#maxCost = maxCost;
    this.#publish = publish;
  }

  /** Throws unless a request to the model is within the budget. */
  check({ info }: Model): void {
    if (this.#maxCost === undefined) return;
    if (!info.price) throw new WeftError(phrase('limit.noPrice', { model: info.id, provider: info.provider }), 'usage');
    if ((this.total.cost ?? 0) >= this.#maxCost)
      throw new LimitError('cost', phrase('limit.cost', { cost: this.#maxCost }));
  }

  /** The same model, with each request checked before and counted after. Metering it again replaces its meter. */
  meter(given: Model, purpose: string, agent: string): Model {
    const model = this.#unmetered.get(given) ?? given;
    const count = (usage: Usage, reported: number | undefined, failed?: true): void => {
      const priced = costOf(usage, model.info.price);
      const cost = reported ?? priced;
      if (priced && cost) this.#highestMarkup = Math.max(this.#highestMarkup, cost / priced);
      this.total = addSpending(this.total, { usage, cost });
      this.#highestCost = Math.max(this.#highestCost, cost ?? 0);
      this.#publish({ type: 'usage', agent, model: model.info.id, purpose, usage, cost, ...(failed && { failed }) });
    };
    const countWasted = ({ usage = NOTHING_SPENT.usage, cost }: Bill): void => {
      if (cost || promptTokens(usage) + usage.output > 0) count(usage, cost, true);
    };
    const counted: Model['reply'] = async (request, signal, listen) => {
      const checking = (event: StreamEvent): void => {
        // Failed attempts may have used up the budget.
        if (event.type === 'retry') this.check(model);
        listen?.(event);
      };
      const reply = await model.reply(request, signal, checking, countWasted);
      count(reply.usage && promptTokens(reply.usage) > 0 ? reply.usage : estimatedUsage(request, reply), reply.cost);
      return reply;
    };
    const metered: Model = {
      info: model.info,
      reply: async (request, signal, listen) => {
        while (this.#mayBeSpent()) await untilAborted(Promise.race(this.#running.keys()), signal);
        this.check(model);
        const reply = counted(request, signal, listen);
        const ended: Promise<unknown> = Promise.allSettled([reply]).then(() => this.#running.delete(ended));
        this.#running.set(ended, ceilingOf(model.info));
        return reply;
      },
    };
    this.#unmetered.set(metered, model);
    return metered;
  }

  /** Whether the requests under way could use up the budget. Another then waits, so that at most one goes over it. */
  #mayBeSpent(): boolean {
    if (this.#maxCost === undefined || this.#running.size === 0) return false;
    const reserved = [...this.#running.values()].reduce(
      (sum, ceiling) => sum + Math.max(ceiling * this.#highestMarkup, this.#highestCost),
      0,
    );
    return (this.total.cost ?? 0) + reserved >= this.#maxCost;
  }
}
