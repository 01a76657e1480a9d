import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeCommand } from '../../src/shell/analysis.ts';

test('a line of plain words is read as the parser reads it', async () => {
  const reserved = execFileSync('bash', ['-c', 'compgen -k -b'], { encoding: 'utf8' }).match(/^[\w.]+$/gm) ?? [];
  const rest = fc.array(fc.oneof(fc.constantFrom(...reserved), fc.stringMatching(/^[\w./ -]{1,6}$/)), { maxLength: 4 });
  for (const first of [...reserved, 'npm', './run.sh', '2'])
    await fc.assert(
      fc.asyncProperty(rest, async (words) => {
        const line = [first, ...words].join(' ');
        // The tab sends the line through the parser.
        expect(await analyzeCommand(line)).toEqual(await analyzeCommand(`${line}\t`));
      }),
      { numRuns: 20 },
    );
});
