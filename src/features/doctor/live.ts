/** Proves a provider with real requests. They hold nothing of the user's project, and the findings quote no reply. */
import { phraseOf } from '../../core/errors.ts';
import { addSpending, NOTHING_SPENT } from '../../core/ledger.ts';
import { type AssistantMessage, callsOf, type Message, promptTokens, textOf } from '../../core/messages.ts';
import type { ModelRequest, StreamEvent } from '../../core/model.ts';
import { objectSchema } from '../../core/tool.ts';
import { newId } from '../../host/private-files.ts';
import { withTimeLimit } from '../../host/time-limit.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Finding } from './examine.ts';
import { phrase } from './phrases.ts';

/** Long enough for a local server to load its model. */
const REQUEST_LIMIT_S = 120;
const MAX_OUTPUT = 4096;
const SYSTEM = 'This is a connection test. Answer briefly.';
const TASK = 'Work out 17 times 23, call get_word with the product, and then reply with the word that it returns.';
const TOOL = {
  name: 'get_word',
  description: 'Returns the word for a number.',
  parameters: objectSchema({ number: { type: 'number' } }, ['number']),
};
/** Services cache no prefix below 1,024 to 4,096 tokens. */
const CACHEABLE_PADDING = 'This sentence only makes the prompt long enough to be cached. '.repeat(380);

export async function examineLive(context: FeatureContext): Promise<Finding[]> {
  const model = context.modelFor('doctor');
  const findings: Finding[] = [];
  const cacheKey = newId();
  const seen = new Set<StreamEvent['type']>();
  const thinking = context.agent.thinking ?? 'low';
  let spent = NOTHING_SPENT;
  context.subscribe((event) => {
    if (event.type === 'usage') spent = addSpending(spent, { usage: event.usage, cost: event.cost });
  });

  function ask(request: Pick<ModelRequest, 'system' | 'messages'>): Promise<AssistantMessage> {
    const whole: ModelRequest = {
      ...request,
      tools: [TOOL],
      thinking,
      maxOutput: Math.min(MAX_OUTPUT, model.info.maxOutput),
      cacheKey,
      impatient: true,
    };
    return withTimeLimit(REQUEST_LIMIT_S, (signal) => model.reply(whole, signal, ({ type }) => seen.add(type)));
  }

  /** Resolves with whether to go on. */
  async function check(topic: string, look: () => Promise<Omit<Finding, 'topic'>>): Promise<boolean> {
    const finding = await look().catch((error: unknown) => ({ level: 'problem', text: phraseOf(error) }) as const);
    findings.push({ topic, ...finding });
    return finding.level !== 'problem';
  }

  const messages: Message[] = [{ role: 'user', text: TASK }];
  const word = `loom${cacheKey.slice(-4)}`;

  async function toolCall(): Promise<Omit<Finding, 'topic'>> {
    const started = performance.now();
    const reply = await ask({ system: SYSTEM, messages });
    const calls = callsOf(reply);
    if (calls.length === 0 || calls.some((call) => call.malformed !== undefined))
      return { level: 'problem', text: phrase('live.noCall') };
    messages.push(
      reply,
      ...calls.map(({ id, name }): Message => ({ role: 'tool', callId: id, name, ok: true, output: word })),
    );
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    return { level: 'ok', text: phrase('live.called', { protocol: model.info.protocol, seconds }) };
  }

  async function followUp(): Promise<Omit<Finding, 'topic'>> {
    const answer = textOf(await ask({ system: SYSTEM, messages }));
    if (!answer.trim()) return { level: 'problem', text: phrase('live.noAnswer') };
    return answer.includes(word)
      ? { level: 'ok', text: phrase('live.followed') }
      : { level: 'warning', text: phrase('live.ignored') };
  }

  async function cache(): Promise<Omit<Finding, 'topic'>> {
    if (spent.usage.cacheRead === 0) {
      if (model.info.price?.cacheRead === undefined) return { level: 'ok', text: phrase('live.cacheUntested') };
      const long = {
        system: `${SYSTEM}\n${CACHEABLE_PADDING}`,
        messages: [{ role: 'user', text: 'Say OK.' } as const],
      };
      await ask(long);
      await ask(long);
    }
    const tokens = spent.usage.cacheRead;
    return tokens > 0
      ? { level: 'ok', text: phrase('live.cached', { tokens }) }
      : { level: 'warning', text: phrase('live.notCached') };
  }

  if ((await check('call', toolCall)) && (await check('reply', followUp))) {
    const thought = seen.has('reasoning');
    findings.push({
      topic: 'think',
      level: thought ? 'ok' : 'warning',
      text: phrase(thought ? 'live.thought' : 'live.noThought'),
    });
    await check('cache', cache);
  }
  const tokens = promptTokens(spent.usage) + spent.usage.output;
  const cost = spent.cost === undefined ? '?' : spent.cost.toFixed(4);
  return [...findings, { topic: 'spent', level: 'ok', text: phrase('live.spent', { tokens, cost }) }];
}
