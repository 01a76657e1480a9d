import { expect, test } from 'vitest';
import { failsWithAnyPart } from '../../src/shell/exit-status.ts';

test('a command in the background hides its failure', async () => {
  expect([await failsWithAnyPart('make', 'posix'), await failsWithAnyPart('make &', 'posix')]).toEqual([true, false]);
});
