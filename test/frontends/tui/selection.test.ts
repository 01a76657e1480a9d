import { expect, test } from 'vitest';
import type { ApprovalItem } from '../../../src/core/gate.ts';
import { approvalOf, Entry } from '../../../src/frontends/tui/review/selection.ts';
import { numbered } from './support.ts';

const entryOf = (more: Partial<ApprovalItem>, args = {}) =>
  new Entry({ call: { type: 'call', id: '1', name: 'tool', args }, subject: 'send', reasons: [], rules: [], ...more });

test('a yes with everything left out is a no, and keeps no rule', () => {
  const entry = entryOf({});
  entry.toggle();
  expect(approvalOf([entry], 'project')).toEqual({ choice: 'no' });
});

test('a call without a preview is shown with its arguments', () => {
  expect(entryOf({}, { to: 'everyone' }).view).toMatchObject({ text: expect.stringContaining('"to": "everyone"') });
});

test('hunks cannot be left out one by one where a mask hides one of them', () => {
  const before = `${numbered('line', 50).join('\n')}\n`;
  const change = (pattern: RegExp) =>
    ({ type: 'change', path: 'a', before, after: before.replace(pattern, 'new') }) as const;
  const [shown, real] = [change(/line-0[24]0/g), change(/line-0[024]0/g)];
  expect([shown, real].map((view) => entryOf({ preview: shown, unmasked: () => view }).countHunks())).toEqual([2, 0]);
});
