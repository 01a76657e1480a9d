import { chmodSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runUnlogged } from '../../src/core/calls.ts';
import { startApp } from '../support/app.ts';
import { call, model, play, workspace } from '../support/index.ts';

const change = (old_string: string, new_string: string) => ({ old_string, new_string });
const edit = (old: string, fresh: string) => call('edit', { path: 'a', ...change(old, fresh) });
const latin1 = (text: string) => Buffer.from(text, 'latin1');

test('several edits are made in order, in one call', async () => {
  const edits = [change('two', '2'), change('one\n2', '1\n2'), { ...change('x', 'y'), replace_all: true }];
  const { project, results } = await play({ a: 'one\r\ntwo\r\nx x\r\n' }, [call('edit', { path: 'a', edits })]);
  expect(project.read('a')).toBe('1\r\n2\r\ny y\r\n');
  expect(results).toEqual(['Edited a at line 2, at line 1, in 2 places.']);
});

test('if any edit of a call fails, none is made and each failure is named', async () => {
  const edits = [change('absent', ''), change('one', '1'), change('x', 'y')];
  const { project, results } = await play({ a: 'one\nx x\n' }, [call('edit', { path: 'a', edits })]);
  expect(project.read('a')).toBe('one\nx x\n');
  expect(results[0]).toMatch(
    /^None of the edits.*Edit 1 of 3: old_string was not found.*Edit 3 of 3: old_string matches 2/s,
  );
});

test('an edit without its texts says what to give', async () => {
  expect((await play({ a: 'one' }, [call('edit', { path: 'a', edits: [] })])).results[0]).toContain('Give old_string');
});

test('a list of edits changes exactly its lines, in any order and with any line ending', async () => {
  const { app, project } = await startApp([], {}, { overrides: { mode: 'full' } });
  await app.prepareAgent();
  const changed = fc.uniqueArray(fc.integer({ min: 0, max: 9 }), { minLength: 2 });
  const property = fc.asyncProperty(
    changed,
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', 'é', '𠮷 長い'),
    async (numbers, ending, fresh) => {
      const text = (lineOf: (n: number) => string) =>
        `\ufeff${Array.from({ length: 10 }, (_, n) => lineOf(n) + ending).join('')}`;
      project.write({ a: text((n) => `é <${n}>`) });
      const args = { path: 'a', edits: numbers.map((n) => change(`<${n}>`, fresh)) };
      await app.agent.work((turn) =>
        runUnlogged({ agent: app.agent, turn }, { type: 'call', id: 'x', name: 'edit', args }),
      );
      expect(project.read('a')).toBe(text((n) => (numbers.includes(n) ? `é ${fresh}` : `é <${n}>`)));
    },
  );
  await fc.assert(property, { numRuns: 40 });
});

test('a read-only file is not changed, even by root', async () => {
  const project = workspace({ a: 'one' });
  chmodSync(project.path('a'), 0o444);
  const scripted = await model([edit('one', 'two')]);
  await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'edit']);
  expect([project.read('a'), scripted.results()[0]]).toEqual(['one', expect.stringContaining('read-only')]);
});

test('two instances that edit opposite ends of one file lose nothing', async () => {
  const filler = 'some filler text\n'.repeat(100_000);
  const project = workspace({ a: `top 0\n${filler}bottom 0\n` });
  const runs = ['top', 'bottom'].map(async (end) => {
    const calls = Array.from({ length: 25 }, (_, n) =>
      edit(`${end} ${n}\n`, `${end} ${n} was here\n${end} ${n + 1}\n`),
    );
    const scripted = await model([{ calls }]);
    await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'edit']);
    return `${Array.from({ length: 25 }, (_, n) => `${end} ${n} was here\n`).join('')}${end} 25\n`;
  });
  const [top, bottom] = await Promise.all(runs);
  expect(project.read('a').replace(filler, '…')).toBe(`${top}…${bottom}`);
});

test('signs in a short Windows-1252 file are not taken for Chinese', async () => {
  const { results } = await play({ a: latin1('// wait 10 µs\n') }, [call('read', { path: 'a' })]);
  expect(results[0]).toContain('10 µs');
});

test('a new character is not written in an encoding that is only a guess', async () => {
  const { project, results } = await play({ a: latin1('// wait 10 µs\n') }, [
    edit('wait', '± 1 °C, wait'),
    edit('wait', 'or 5 µs,'),
  ]);
  expect(results[0]).toMatch(/too little text to be sure of its encoding/);
  expect(project.bytes('a')).toEqual(latin1('// or 5 µs, 10 µs\n'));
});

test('a file that is UTF-8 but for a stray byte is edited as UTF-8', async () => {
  const withStray = (text: string) => Buffer.concat([latin1('\xa0\n'), Buffer.from(text)]);
  const { project } = await play({ a: withStray('café\n') }, [edit('café', 'café 日本')]);
  expect(project.bytes('a')).toEqual(withStray('café 日本\n'));
});
