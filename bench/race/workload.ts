/** The work every contestant is given, and the proof that it was done. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Contestant } from './contestants.ts';
import type { Call } from './dialects.ts';
import type { Request, Step } from './model.ts';
import type { Scene } from './stage.ts';

export interface Task extends Scene {
  /** Throws unless all the work was done. */
  verify(requests: Request[], output: string): void;
}

/** A call, with a text that its result must hold. */
type Expected = { call: Call; expect?: string };

export const PROMPT = 'Update each file in src.';
export const LAST_WORD = 'FINISHED';

const before = (n: number): string => `export const state${n} = 'old';`;
const after = (n: number): string => `export const state${n} = 'new';`;

function source(n: number): string {
  const lines = Array.from({ length: 200 }, (_, i) => `const v${i} = ${(n + 1) * i};`);
  lines[100] = before(n);
  lines[199] = `// end of file ${n}.`;
  return `${lines.join('\n')}\n`;
}

function taskOf(files: Record<string, string>, steps: Expected[], verifyFiles = (): void => {}): Task {
  function verify(requests: Request[], output: string): void {
    for (const [i, { call, expect = '' }] of steps.entries()) {
      const next = requests[i + 1];
      const result = next?.dialect?.result(next.body);
      if (!result) throw new Error(`step ${i + 1} (${call.name}) has no result`);
      if (result.error || !result.text.includes(expect))
        throw new Error(`step ${i + 1} (${call.name}) gave: ${result.text.slice(0, 300)}`);
    }
    if (requests.length !== steps.length + 1) throw new Error(`${requests.length} requests for ${steps.length} steps`);
    verifyFiles();
    if (!output.includes(LAST_WORD)) throw new Error('the answer was not printed');
  }
  return { files, script: [...steps.map(({ call }) => ({ calls: [call] })), { text: LAST_WORD }], verify };
}

/** Rounds of read, edit and echo, each round on a file of its own. */
export function editingTask(contestant: Contestant, cwd: string, rounds: number): Task {
  const names = Array.from({ length: rounds }, (_, n) => `src/file${n}.js`);
  const steps = names.flatMap((name, n): Expected[] => [
    { call: contestant.read(join(cwd, name)), expect: `end of file ${n}.` },
    { call: contestant.edit(join(cwd, name), before(n), after(n)) },
    // The shell squeezes the spaces, so quoting the command back does not pass for its output.
    { call: contestant.shell(`echo ran  round  ${n}.`), expect: `ran round ${n}.` },
  ]);
  return taskOf(Object.fromEntries(names.map((name, n) => [name, source(n)])), steps, () => {
    for (const [n, name] of names.entries())
      if (readFileSync(join(cwd, name), 'utf8') !== source(n).replace(before(n), after(n)))
        throw new Error(`${name} was not edited`);
  });
}

/** 200 reads, each of another file of 12 KB. The model reports the true size of each request. */
export function readingTask(contestant: Contestant, cwd: string): Task {
  const names = Array.from({ length: 200 }, (_, n) => `notes/file${n}.txt`);
  const text = (n: number): string => {
    const lines = Array.from({ length: 150 }, (_, i) =>
      `Line ${i} of file ${n} says`.padEnd(79, ' the same few words'),
    );
    return `${lines.join('\n')}\nend of file ${n}.\n`;
  };
  const steps = names.map((name, n) => ({ call: contestant.read(join(cwd, name)), expect: `end of file ${n}.` }));
  return { ...taskOf(Object.fromEntries(names.map((name, n) => [name, text(n)])), steps), countsTokens: true };
}

/** About 20 KB of markdown with code blocks, in 5,000 deltas over five seconds. */
export function longReply(): Step {
  let text = '';
  for (let n = 1; text.length < 20_000; n++) {
    text += [
      `## Part ${n}`,
      '',
      `The function \`total${n}\` adds up **every row** that passes the filter. It reads each row once, so it stays *linear* however long the table of part ${n} grows.`,
      '',
      `- Rows below ${n} are skipped.`,
      `- An empty table gives \`${n * 7}\`.`,
      '',
      '```ts',
      `export function total${n}(rows: Row[]): number {`,
      `  let sum = ${n * 7}; // starting value`,
      '  for (const row of rows) {',
      `    if (row.size >= ${n} && row.kind !== "skip") sum += row.size;`,
      '  }',
      '  return sum;',
      '}',
      '```',
      '',
      '',
    ].join('\n');
  }
  return { text: `${text}${LAST_WORD}\n`, deltas: 5000, overMs: 5000 };
}
