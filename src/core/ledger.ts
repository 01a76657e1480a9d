import { LimitError, WeftError } from './errors.ts';
import type { NamedEvent } from './events.ts';
import { type AssistantMessage, promptTokens, type Usage } from './messages.ts';
import type { Model, ModelRequest, Price } from './model.ts';
import { phrase } from './phrases.ts';
import { prefixTokens, sumTokens } from './tokens.ts';

export interface Spending {
  usage: Usage;
  /** US dollars; unknown once any request had no price. */
  cost: number | undefined;
}

export const NOTHING_SPENT: Spending = { usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }, cost: 0 };

function costOf(usage: Usage, price: Price | undefined): number | undefined {
  if (!price) return undefined;
  const rates = price.tiers?.findLast((tier) => promptTokens(usage) > tier.inputTokensAbove) ?? price;
  const cached =
    usage.cacheRead * (rates.cacheRead ?? rates.input) + usage.cacheWrite * (rates.cacheWrite ?? rates.input);
  return (usage.input * rates.input + cached + usage.output * rates.output) / 1e6;
}

export function addSpending(a: Spending, b: Spending): Spending {
  const sum = (key: keyof Usage): number => a.usage[key] + b.usage[key];
  return {
    usage: { input: sum('input'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite'), output: sum('output') },
    cost: a.cost === undefined || b.cost === undefined ? undefined : a.cost + b.cost,
  };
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

  /** The same model, with each request checked before and counted after. */
  meter(model: Model, purpose: string, agent: string): Model {
    return {
      info: model.info,
      reply: async (request, signal, listen) => {
        this.check(model);
        const reply = await model.reply(request, signal, listen);
        const usage = reply.usage && promptTokens(reply.usage) > 0 ? reply.usage : estimatedUsage(request, reply);
        const cost = costOf(usage, model.info.price);
        this.total = addSpending(this.total, { usage, cost });
        this.#publish({ type: 'usage', agent, model: model.info.id, purpose, usage, cost });
        return reply;
      },
    };
  }
}
