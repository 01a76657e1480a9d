import { expect, test } from 'vitest';
import { translateRule } from '../../src/policy/claude-rules.ts';

test('a negated path gives no rule', () => {
  expect(translateRule('Edit(!src/**)', false, '/project')).toEqual([]);
});
