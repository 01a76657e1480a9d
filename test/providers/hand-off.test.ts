import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callsOf, type Message } from '../../src/core/messages.ts';
import { type Group, HistoryEncoder } from '../../src/providers/body.ts';
import { handOff } from '../../src/providers/hand-off.ts';

const TARGET = { provider: 'mine', protocol: 'anthropic', id: 'm', images: false };

/** A reply with some of its results, out of order, and perhaps a stray one. */
const step = fc
  .record({
    own: fc.boolean(),
    text: fc.constantFrom('', ' ', 'words'),
    ids: fc.uniqueArray(fc.constantFrom('a.b:0', 'x'.repeat(90), 'c')),
    answered: fc.nat(3),
    stray: fc.boolean(),
  })
  .map(({ own, text, ids, answered, stray }): Message[] => [
    {
      role: 'assistant',
      stop: 'end',
      origin: { provider: own ? 'mine' : 'theirs', protocol: 'anthropic', model: 'm' },
      parts: [
        { type: 'reasoning', text: 'hm', replay: { signature: own ? 'own' : 'foreign' } },
        { type: 'text', text },
        ...ids.map((id) => ({ type: 'call', id, name: 'a.b', args: {} }) as const),
      ],
    },
    ...[...ids.slice(0, answered), ...(stray ? ['stray'] : [])]
      .reverse()
      .map((callId) => ({ role: 'tool', callId, name: 'a.b', ok: true, output: 'r' }) as const),
  ]);
const steps = fc.array(
  fc.oneof(
    step,
    fc.constant<Message[]>([{ role: 'user', text: 'hi', images: [{ mediaType: 'image/png', data: 'pixels' }] }]),
  ),
  { maxLength: 40, size: 'max' },
);

test('any history becomes one that the target accepts', () => {
  fc.assert(
    fc.property(steps, (groups) => {
      const sent = handOff(groups.flat(), TARGET);
      expect(JSON.stringify(sent)).not.toMatch(/foreign|stray|pixels|"text":" ?"/);
      const foreignIds = sent.flatMap((message) =>
        message.role === 'assistant' && message.origin.provider === 'theirs'
          ? callsOf(message).map(({ id }) => id)
          : [],
      );
      expect(new Set(foreignIds.filter((id) => /^[a-z\d]{9}$/.test(id))).size).toBe(foreignIds.length);
      const expected = sent.flatMap((message) =>
        message.role === 'assistant'
          ? ['assistant', ...callsOf(message).map(({ id }) => id)]
          : message.role === 'user'
            ? 'user'
            : [],
      );
      expect(sent.map((message) => (message.role === 'tool' ? message.callId : message.role))).toEqual(expected);
    }),
  );
});

test('a longer history extends what a shorter one sent', () => {
  fc.assert(
    fc.property(steps, steps, (earlier, later) => {
      const first = handOff(earlier.flat(), TARGET);
      expect(handOff([...earlier, ...later].flat(), TARGET).slice(0, first.length)).toEqual(first);
    }),
  );
});

test('what is remembered of a history is not used once a message or the target has changed', () => {
  fc.assert(
    fc.property(steps, fc.nat(), fc.boolean(), (groups, place, images) => {
      const history = groups.flat();
      handOff(history, TARGET);
      const changed = history.toSpliced(place % (history.length + 1), place % 2, { role: 'user', text: 'new' });
      const target = { ...TARGET, images };
      expect(handOff(changed, target)).toEqual(handOff(structuredClone(changed), target));
    }),
  );
});

test('a growing history is encoded whole, with cache marks at its end and before its last reply', () => {
  const toWire = (group: Group, marked: boolean) => [{ group, marked }];
  fc.assert(
    fc.property(steps, (groups) => {
      const encoder = new HistoryEncoder();
      const encode = (count: number) => {
        const sent = handOff(groups.slice(0, count).flat(), TARGET);
        return { sent, bytes: Buffer.concat(encoder.encode(sent, toWire, true)) };
      };
      for (let count = 0; count < groups.length; count += 3) encode(count);
      const { sent, bytes } = encode(groups.length);
      const items: ReturnType<typeof toWire> = JSON.parse(`[${bytes.subarray(1)}]`);
      const members = items.flatMap<Message>(({ group }) => (group.role === 'results' ? group.results : group));
      expect(members).toEqual(sent);
      const lastReply = items.findLastIndex(({ group }) => group.role === 'assistant');
      expect(items.map(({ marked }) => marked)).toEqual(
        items.map((_, index) => index === lastReply - 1 || index === items.length - 1),
      );
    }),
    { numRuns: 40 },
  );
});
