import { expect, test } from 'vitest';
import { overridesOf, parseCommandLine } from '../../../src/frontends/cli/flags.ts';

const read = (...args: string[]) => overridesOf(parseCommandLine(args, {}));

test.each(['five', '0', 'Infinity'])('--max-cost %s is refused, and not taken for no limit', (cost) => {
  expect(() => read('--max-cost', cost)).toThrow('--max-cost');
});

test('--trust=false is refused, and not taken for trust', () => {
  expect(() => read('--trust=false')).toThrow('--trust');
});

test('a flag whose value is missing does not swallow the next flag', () => {
  expect(() => read('--name', '--no-session')).toThrow('needs a value');
});
