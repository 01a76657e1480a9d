import { expect, test } from 'vitest';
import { MemoryTranscript } from '../../src/session/transcript.ts';

const transcript = () => new MemoryTranscript('id', (text) => text.replaceAll('SECRET', '#'));

test('state is masked on the way in', () => {
  const masked = transcript();
  masked.setState('plan', { steps: ['use SECRET'] });
  expect(masked.state('plan')).toEqual({ steps: ['use #'] });
});

test('the messages of a compaction are masked', () => {
  const masked = transcript();
  masked.replace([{ role: 'user', text: 'use SECRET' }]);
  expect(masked.messages).toEqual([{ role: 'user', text: 'use #' }]);
});

test("a call is masked although it carries a provider's signature, which stays as it is", () => {
  const masked = transcript();
  const part = { type: 'call', id: '1', name: 'shell', args: { command: 'SECRET' }, replay: { signature: 'SECRET' } };
  masked.append({ role: 'assistant', parts: [part] } as any);
  expect(masked.messages).toMatchObject([{ parts: [{ ...part, args: { command: '#' } }] }]);
});
