import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDotenv } from '../../src/config/dotenv.bundle.ts';
import { parseSpec } from '../../src/features/loop/spec.ts';
import { fillTemplate } from '../../src/features/markdown-commands/template.ts';
import { secretsInDotenv } from '../../src/features/secrets/values.ts';
import { drawMarkdown } from '../../src/frontends/tui/transcript/markdown.ts';
import { analyzeCommand } from '../../src/shell/analysis.ts';
import { PARSERS } from './parsers.ts';

const textOf = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' }).map((list) => list.join(''));

test.each(Object.entries(PARSERS))('%s: no mix of its syntax makes it throw', async (_, { pieces, parse }) => {
  const text = fc.oneof(textOf(pieces, 40), fc.string({ unit: 'binary' }));
  await fc.assert(fc.asyncProperty(text, async (input) => void (await parse(input))));
});

test.each(Object.entries(PARSERS))('%s: nor does a long repetition, or stall it', async (_, { pieces, parse }) => {
  const short = textOf(pieces, 2);
  const pumped = fc.tuple(short, short, short).map(([head, unit, end]) => head + unit.repeat(9000 / unit.length) + end);
  await fc.assert(
    fc.asyncProperty(pumped, async (input) => void (await parse(input))),
    { numRuns: 20 },
  );
});

// At this size, quadratic work takes many minutes and so runs into the test's time limit.
test('the repetitions that are hardest on each parser take linear time', async () => {
  const long = (unit: string) => unit.repeat(900_000 / unit.length);
  expect(parseDotenv(`${long('\n')}!\nA_KEY=x`)).toEqual({ A_KEY: 'x' });
  expect(secretsInDotenv(`${'KEY='.repeat(20_000)}\nA_KEY=canary-51f0c2aa`)).toContainEqual([
    'A_KEY',
    'canary-51f0c2aa',
  ]);
  expect(parseSpec(`- ${long('.')}a`, () => true).steps).toHaveLength(1);
  expect(drawMarkdown(`|a|b|\n${long('|a|\n|-|\n|')}`, 40).length).toBeGreaterThan(100_000);
  expect(fillTemplate({ body: long('${1:-a       '), first: 1 }, 'end').join('')).toMatch(/end$/);
  expect(await analyzeCommand(long('<<a'))).toMatchObject({ parsed: false });
});
