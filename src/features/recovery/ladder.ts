/** The attempts to get one refused request through. A remedy changes the conversation only once it has worked. */
import type { Scope } from '../../core/agent.ts';
import { ContentError, ProviderError } from '../../core/errors.ts';
import type { ModelInfo, ModelRequest } from '../../core/model.ts';
import { prefixTokens, sumTokens } from '../../core/tokens.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { compactNow, limitWindow, summariserOf, withoutUsage } from '../compaction/index.ts';
import { phrase } from './phrases.ts';
import { type Content, mildRemedies, type Remedy, severeRemedies } from './remedies.ts';

/** A history smaller than this is not refused for its size. */
const LEAST_COMPACTED_TOKENS = 2000;
/** The share of the refused history that each compaction in turn makes room for. */
const COMPACTED_SHARES = [0.8, 0.3];
/** A refusal in these words is about one image, and does not show that the model takes none. */
const ABOUT_ONE_IMAGE = /size|large|exceed|dimension|pixel|decod|process|corrupt|limit|invalid image|valid image/i;
/** A refusal in these words is about what the request holds, and would come again. */
const ABOUT_CONTENT = /image|schema|\btools?\b/i;

/** One attempt: a remedy, a compaction to this share of the history, or the same request once more. */
type Rung = Remedy | number | 'unchanged';

/** The models that have once accepted a refused request after a compaction. */
const helpedByCompaction = new WeakSet<ModelInfo>();

/** What a model has accepted in this run. */
export interface Accepted {
  tools: ModelRequest['tools'];
  images: boolean;
}

export class Ladder {
  readonly info: ModelInfo;
  readonly #context: FeatureContext;
  readonly #scope: Scope;
  readonly #refusal: ProviderError;
  readonly #accepted: Accepted | undefined;
  readonly #refused: Content;
  /** The turn has had no reply yet. */
  readonly #opensTurn: boolean;
  #rungs: Rung[] | undefined;
  #remedy: Remedy | undefined;
  #compacted = false;

  constructor(
    context: FeatureContext,
    scope: Scope,
    refusal: ProviderError,
    accepted: Accepted | undefined,
    opensTurn: boolean,
  ) {
    const { model, transcript } = scope.agent;
    this.info = model.info;
    this.#context = context;
    this.#scope = scope;
    this.#refusal = refusal;
    this.#accepted = accepted;
    this.#opensTurn = opensTurn;
    this.#refused = { messages: [...transcript.messages], tools: transcript.prefix?.tools ?? [] };
  }

  /** Moves to the next remedy, if there is one. */
  async descend(): Promise<boolean> {
    this.#rungs ??= await this.#plan();
    for (let rung = this.#rungs.shift(); rung !== undefined; rung = this.#rungs.shift()) {
      this.#remedy = typeof rung === 'object' ? rung : undefined;
      if (this.#remedy) this.restore();
      if (typeof rung !== 'number' || (await this.#compact(rung))) return true;
    }
    return false;
  }

  /**
   * The error to report when nothing has helped. If the model has answered before, its name, address and key are right,
   * so the error blames the content.
   */
  failure(): ProviderError {
    const { fault } = this.#refusal;
    if (!this.#accepted || (fault.failure !== 'request' && fault.status !== 403)) return this.#refusal;
    return new ContentError(phrase('recovery.failed', { provider: this.info.provider, detail: fault.detail }), fault);
  }

  shape(request: ModelRequest): ModelRequest {
    return { ...request, ...this.#remedy?.apply(request), impatient: request.impatient || this.#impatient };
  }

  /** The request was accepted: keeps the remedy, so that later requests need none. */
  settle(): void {
    const { agent } = this.#scope;
    const { transcript } = agent;
    const { detail, status, retryable } = this.#refusal.fault;
    const { messages, tools } = this.#refused;
    const remedy = this.#remedy;
    if (!remedy && !this.#compacted) return;
    const say = (what: Remedy['loss']): void =>
      agent.emit({
        type: 'notice',
        level: 'warning',
        phrase: phrase('recovery.done', { provider: this.info.provider, detail, what }),
      });
    if (!remedy) {
      // A single compaction may have helped by removing some text. When a second one helps, the cause is the size.
      if (status === 413 || helpedByCompaction.has(this.info))
        limitWindow(agent, prefixTokens(transcript.prefix) + sumTokens(messages));
      helpedByCompaction.add(this.info);
      say(phrase('recovery.compacted'));
      return;
    }
    const kept = remedy.apply({ messages: transcript.messages, tools });
    transcript.replace(kept.messages.map(withoutUsage));
    if (kept.tools !== tools) transcript.setPrefix({ system: transcript.prefix?.system ?? '', tools: kept.tools });
    // Success without images shows that the model takes none, unless the refusal was about size or was a passing one.
    const takesNoImages = !this.#accepted?.images && status !== 413 && !retryable && !ABOUT_ONE_IMAGE.test(detail);
    if (remedy.removesImages && takesNoImages) this.info.images = false;
    say(remedy.loss);
  }

  /** Takes back a compaction that did not help. */
  restore(): void {
    const { transcript } = this.#scope.agent;
    if (this.#compacted) transcript.replace([...this.#refused.messages]);
    this.#compacted = false;
  }

  /**
   * When the refusal looks like an outage, each attempt gets only brief retries, or every one would wait the outage
   * out.
   */
  get #impatient(): boolean {
    const { retryable, suspect = false } = this.#refusal.fault;
    return retryable || suspect;
  }

  async #plan(): Promise<Rung[]> {
    const { fault } = this.#refusal;
    const { messages, tools } = this.#refused;
    const severe = severeRemedies(this.#refused, this.#opensTurn, fault);
    if (fault.failure === 'unfinished') return severe;
    // Tools that this model has accepted are not the cause, and neither are the built-in ones or the gateway to MCP.
    const own = [...(await this.#context.builtInTools()), ...(this.#accepted?.tools ?? []), { name: 'mcp' }];
    const suspects = tools.map(({ name }) => name).filter((name) => !own.some((tool) => tool.name === name));
    // From a model that has never answered, these statuses are about its name or the key.
    const isAboutAccess = !this.#accepted && [403, 404].includes(fault.status ?? 0);
    const mayBeSize = !isAboutAccess && !fault.retryable && sumTokens(messages) >= LEAST_COMPACTED_TOKENS;
    const rungs = [...mildRemedies(this.#refused, suspects, fault), ...(mayBeSize ? COMPACTED_SHARES : []), ...severe];
    // A gateway may refuse one request for no lasting reason, so it is sent again as it is before anything is left out.
    const mayPass = !this.#impatient && fault.status !== 413 && !ABOUT_CONTENT.test(fault.detail);
    return mayPass && (this.#accepted || rungs.length > 0) ? ['unchanged', ...rungs] : rungs;
  }

  async #compact(share: number): Promise<boolean> {
    const threshold = prefixTokens(this.#scope.agent.transcript.prefix) + sumTokens(this.#refused.messages) * share;
    const done = await compactNow(this.#scope, summariserOf(this.#context), {
      threshold,
      impatient: this.#impatient,
    }).catch((error: unknown) => (error instanceof ProviderError ? false : Promise.reject(error)));
    this.#compacted ||= done;
    return done;
  }
}
