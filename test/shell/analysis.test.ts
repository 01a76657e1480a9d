import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandLine } from '../../src/shell/expansion.ts';
import { workspace } from '../support/index.ts';

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const program = fc.constantFrom('p1', "'p2'", 'p\\1', '"p"2', "$'p\\x31'");
const plainWord = fc.constantFrom(
  'a',
  '-x',
  '"b c"',
  "'$(p3)'",
  '\\;',
  '"p3; p3"',
  'a#b',
  '"\\$(p3)"',
  "''",
  'é',
  'a\\\nb',
);
const redirection = fc.constantFrom('', '', '', ' >o1', ' 2>>o2', ' &>"o 3"', ' 2>&1', ' >|o4', ' </dev/null', ' >&o5');

/** Every branch of these lines runs, so the analysis must match bash exactly, with nothing missed and nothing extra. */
const { line } = fc.letrec<{ line: string; command: string; word: string }>((tie) => {
  const around = (...forms: ((inner: string) => string)[]) =>
    fc.tuple(fc.constantFrom(...forms), tie('line')).map(([form, inner]) => form(inner));
  const simple = fc
    .tuple(
      fc.constantFrom('', '', 'V=1 ', 'env V=1 ', 'command ', 'nice -n 1 '),
      program,
      fc.array(tie('word'), { maxLength: 2 }),
      redirection,
    )
    .map(([prefix, name, words, redirect]) => `${prefix}${[name, ...words].join(' ')}${redirect}`);
  const depth = { maxDepth: 3, depthIdentifier: 'line' };
  return {
    word: fc.oneof(
      depth,
      plainWord,
      around(
        (inner) => `"$( ${inner} )"`,
        (inner) => `"\${unset:-$( ${inner} )}"`,
        (inner) => `"\`${inner.replace(/[\\`$"]/g, '\\$&')}\`"`,
      ),
    ),
    command: fc.oneof(
      depth,
      fc.tuple(program, plainWord).map((words) => words.join(' ')),
      simple,
      around(
        (inner) => `( ${inner} )`,
        (inner) => `{ ${inner}; } 2>o6`,
        (inner) => `if p1; then ${inner}; fi`,
        (inner) => `for i in 1; do ${inner}; done`,
        (inner) => `case a in a) ${inner};; esac`,
        (inner) => `bash -c ${quoted(inner)}`,
        (inner) => `eval ${quoted(inner)}`,
        (inner) => `p1 <<<"$( ${inner} )"`,
      ),
    ),
    line: fc
      .tuple(tie('command'), fc.option(fc.tuple(fc.constantFrom('; ', ' && ', ' | ', '\n', ' # p3\n'), tie('command'))))
      .map(([first, rest]) => first + (rest?.join('') ?? '')),
  };
});

test.skipIf(process.platform === 'win32')('the analysis finds exactly what bash runs and writes', async () => {
  const stub = '#!/bin/sh\nline=$(basename "$0"); for a; do line="$line|$a"; done; printf "%s\\n" "$line" >> "$LOG"\n';
  const project = workspace(Object.fromEntries(['p1', 'p2', 'p3'].map((name) => [`~/bin/${name}`, stub])));
  for (const name of readdirSync(project.path('~/bin'))) chmodSync(project.path(`~/bin/${name}`), 0o755);
  const env = { ...project.env, PATH: `${project.path('~/bin')}:${project.env.PATH}`, LOG: project.path('~/log') };

  await fc.assert(
    fc.asyncProperty(line, async (text) => {
      project.write({ '~/log': '' });
      for (const name of readdirSync(project.cwd)) rmSync(project.path(name));
      expect(spawnSync('bash', ['-c', text], { cwd: project.cwd, env, stdio: 'ignore' }).status).toBe(0);

      const { all, redirections, parsed } = await expandLine(text, 'posix');
      // The stubs print nothing, so a substitution comes to an empty word.
      const found = all.map(({ words }) => words.map(({ text, kind }) => (kind === 'computed' ? '' : text)).join('|'));
      const written = new Set(redirections.filter(({ writes }) => writes).map(({ target }) => target.text));
      expect(parsed).toBe(true);
      expect(found.filter((command) => /^p\d/.test(command)).sort()).toEqual(
        project.read('~/log').split('\n').slice(0, -1).sort(),
      );
      expect([...written].sort()).toEqual(readdirSync(project.cwd).sort());
    }),
    { numRuns: 60 },
  );
});
