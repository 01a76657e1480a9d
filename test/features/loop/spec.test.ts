import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgePassed, saysBlocked } from '../../../src/features/loop/prompts.ts';
import { parseSpec } from '../../../src/features/loop/spec.ts';

const parse = (text: string) => parseSpec(text, (word) => ['pytest', 'sort'].includes(word));
const texts = (items: { text: string }[]) => items.map(({ text }) => text);

test.each([
  ['Goal', 'Steps', 'Constraints', 'Acceptance Criteria', 'passes'],
  ['一、目标', '二、步骤', '约束', '验收标准：', '通过'],
  ['目的', '１．手順', '制約', '受け入れ基準', 'が成功すること'],
  ['🎯 Objetivo', 'PASSOS', 'Restrições', '**Critérios de aceitação**', 'passa'],
])('headings: %s', (goal, steps, constraints, criteria, passes) => {
  const spec = parse(
    `# Title\n## ${goal}\nx\n## ${steps}\n1. one\n2. two\n## ${constraints}\n- \`rm -rf x\`\n## ${criteria}\n- \`npm test\` ${passes}\n- tidy`,
  );
  expect(texts(spec.steps)).toEqual(['one', 'two']);
  expect(spec.criteria.map(({ commands }) => commands)).toEqual([['npm test'], []]);
});

test('a plain task list keeps its ticks, details and checks', () => {
  const { steps } = parse('# Chores\n- [x] one\n- [ ] remove `rm -rf x`\n  - Check: `make two`\n\n- a remark');
  expect(steps).toMatchObject([
    { text: 'one', done: true },
    { text: 'remove `rm -rf x`\n- Check: `make two`', done: false, commands: ['make two'] },
  ]);
});

test('steps may be subheadings, and sections may be labels', () => {
  expect(texts(parse('## Steps\n### A\n- detail\n### B\n## Notes\n- no').steps)).toEqual(['A\n- detail', 'B']);
  const spec = parse('Goal: x\n\n**Steps:**\n- one\n\nAcceptance:\n```sh\n# why\na 1\nb 2\n```');
  expect(texts(spec.steps)).toEqual(['one']);
  expect(spec.criteria[0]?.commands).toEqual(['a 1 && b 2']);
});

test.each([
  '---\ntags:\n- x\n---\n<!--\n- [ ] example\n-->\n- [] one **Check:** `a 1`\n- [x] two\n  - [ ] open part',
  '## Goal\nx\n## Step 1: one\n### Details\nCheck: `a 1`\n## Step 2: two\n## Notes\n- no',
  '【手順】\n①one 確認：`a 1`\n２．two',
  '## 实现步骤\n1.one，检查：`a 1`\n（2）two',
  '## Passo a passo\n1) one\n   Verificar:\n   ```sh\n   a 1\n   ```\n2) two',
])('steps as people write them: %j', (text) => {
  expect(parse(text).steps).toMatchObject([
    { text: expect.stringContaining('one'), commands: ['a 1'], done: false },
    { text: expect.stringContaining('two'), commands: [], done: false },
  ]);
});

test('a labelled line is the check of the step above it, or of the whole', () => {
  const { steps, criteria } = parse('Steps\n-----\n1. one\nCheck: `a 1`\n\n**Done when:** `b 2` passes');
  expect([...steps, ...criteria].map(({ commands }) => commands)).toEqual([['a 1'], ['b 2']]);
});

test.each([
  ['`pytest`', ['pytest']],
  ['`./check.sh` exits with code 0', ['./check.sh']],
  ['`npm test` and `npm run lint` pass', ['npm test', 'npm run lint']],
  ['`sort` handles empty lists', []],
  ['`parse(x)` returns 0', []],
  ['`cli --bad` exits with 2', []],
  ['`git push` must not succeed', []],
  ['Do not let `git push` pass', []],
  ['`GET /health` succeeds', []],
  ['All tests pass: `npm test`', ['npm test']],
  ['`npm test` 必须通过，不能有警告', ['npm test']],
  ['`cli --bad` exits with 2 and `cli ok` runs without errors', ['cli ok']],
])('criterion %s', (line, commands) => {
  expect(parse(`## Acceptance\n- ${line}`).criteria[0]?.commands).toEqual(commands);
});

test('every listed step is found, whatever surrounds the section', () => {
  const noise = fc.array(fc.constantFrom('text', '- item', '', '```\n## Steps\n- fake\n```', '  - `a b`'));
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z名]{1,9}$/)), noise, noise, (steps, before, after) => {
      const lines = ['## Goal', ...before, '## Steps', ...steps.map((step) => `- ${step}`), '## Rules', ...after];
      expect(texts(parse(lines.join('\n')).steps)).toEqual(steps);
    }),
  );
});

test('only a clear verdict passes', () => {
  expect(['ok\n**VERDICT: PASS**', 'Verdict：pass.\n'].map(judgePassed)).toEqual([true, true]);
  const unclear = [
    'All good',
    'VERDICT: FAIL\nVERDICT: PASS',
    'VERDICT: PASS or VERDICT: FAIL',
    'Verdict: pass is out of the question',
    'VERDICT: PASS\nBut the flag is missing.',
    'The test printed:\nPASS',
  ];
  expect(unclear.filter(judgePassed)).toEqual([]);
});

test('a reply is blocked only if it says so of itself', () => {
  expect(['BLOCKED no key', "I'm blocked", 'Tried.\n**Blocked:** no key'].every(saysBlocked)).toBe(true);
  expect(['Done.\n- Blocked users get a 403', 'Blocked words are hidden'].some(saysBlocked)).toBe(false);
});

test.each([
  ['false\nrm -f missing || true', false],
  ['false\necho one; echo two', false],
  ['false && true\necho one; echo two', false],
  ['true &\nwait', true],
  ['true;\ntrue', true],
  ['$ test 1 \\\n  -eq 2\nsome output', false],
  ["grep -q '^  indented' <<END\n  indented\nEND", true],
  ["grep -q '^#kept' <<END\n#kept\nEND", true],
])('a block passes only if each of its commands does: %j', (block, passes) => {
  const indented = `\`\`\`sh\n${block}\n\`\`\``.replace(/^/gm, '  ');
  const [script] = parse(`## Acceptance\n- It works\n${indented}`).criteria.flatMap(({ commands }) => commands);
  expect(spawnSync('sh', ['-c', script!]).status === 0).toBe(passes);
});
