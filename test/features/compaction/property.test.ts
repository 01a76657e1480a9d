import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Agent, Scope } from '../../../src/core/agent.ts';
import { type AssistantMessage, callsOf, type Message, note, type Part } from '../../../src/core/messages.ts';
import type { Model } from '../../../src/core/model.ts';
import { sumTokens } from '../../../src/core/tokens.ts';
import { compact } from '../../../src/features/compaction/compact.ts';
import { tally } from '../../../src/features/compaction/tally.ts';
import { MemoryTranscript } from '../../../src/session/transcript.ts';

const origin = { provider: 'p', protocol: 'openai-chat', model: 'm' };
const reply = (parts: Part[]): AssistantMessage => ({ role: 'assistant', parts, origin, stop: 'end' });
const text = fc
  .tuple(fc.constantFrom('word ', '語'), fc.oneof(fc.nat(50), fc.nat(6000)))
  .map(([unit, count]) => unit.repeat(count + 1));
const step = fc.record({
  argument: text,
  results: fc.array(text, { minLength: 1, maxLength: 4 }),
  noted: fc.boolean(),
});
const turns = fc.array(fc.array(step, { maxLength: 5 }), { minLength: 1, maxLength: 5 });

test('any compaction fits, keeps calls with their results, and ends the user messages with the request', async () => {
  await fc.assert(
    fc.asyncProperty(
      turns,
      fc.integer({ min: 2000, max: 30_000 }),
      text,
      fc.boolean(),
      async (work, threshold, summary, fails) => {
        const transcript = new MemoryTranscript('id', (same) => same);
        let serial = 0;
        for (const [index, steps] of work.entries()) {
          if (index > 0) transcript.append(reply([{ type: 'text', text: 'finished' }]));
          transcript.append({ role: 'user', text: `request ${index}` });
          for (const { argument, results, noted } of steps) {
            const ids = results.map(() => `c${serial++}`);
            transcript.append(reply(ids.map((id) => ({ type: 'call', id, name: 'read', args: { argument } }))));
            for (const [at, output] of results.entries())
              transcript.append({ role: 'tool', callId: ids[at]!, name: 'read', ok: true, output });
            if (noted) transcript.append(note('aside', 'a note'));
          }
        }
        if (tally(transcript).used < threshold) return;
        const model: Model = {
          info: { ...origin, id: 'm', window: threshold, maxOutput: 1000, images: false },
          async reply({ messages, maxOutput = 0 }) {
            expect(sumTokens(messages) + maxOutput).toBeLessThan(threshold);
            return reply([{ type: 'text', text: fails ? '' : summary }]);
          },
        };
        const hooks = [{ carryOver: () => 'CARRIED', facts: () => ({ mode: 'FACT' }) }];
        const agent = { transcript, hooksWith: () => hooks, emit() {} } as unknown as Agent;
        const scope = { agent, turn: { signal: new AbortController().signal } } as Scope;

        expect(await compact(scope, { threshold, model, window: threshold, save: () => '/saved/copy.txt' })).toBe(true);

        const after: readonly Message[] = transcript.messages;
        expect(tally(transcript).used).toBeLessThan(threshold * 0.85);
        expect(after.flatMap((message) => (message.role === 'tool' ? message.callId : []))).toEqual(
          after.flatMap((message) => (message.role === 'assistant' ? callsOf(message).map(({ id }) => id) : [])),
        );
        const said = after.flatMap((message) => (message.role === 'user' ? message.text : []));
        expect(said.slice(-3)).toEqual(['<weft>FACT</weft>', '<weft>CARRIED</weft>', `request ${work.length - 1}`]);
        expect([after[0]?.role, after.at(-1)?.role === 'assistant']).toEqual(['user', false]);
      },
    ),
  );
});
