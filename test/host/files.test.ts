import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countClaims } from '../../src/host/claims.ts';
import { createFile } from '../../src/host/files.ts';
import { readRecord, replacePrivateFile } from '../../src/host/records.ts';
import { fitOutput } from '../../src/host/spool.ts';
import { workspace } from '../support/index.ts';

const modeOf = (path: string) => statSync(path).mode & 0o777;

test('creating a file does not replace one that has appeared meanwhile', () => {
  const project = workspace({ a: 'mine' });
  expect(() => createFile(project.path('a'), Buffer.from('new'))).toThrow('EEXIST');
  expect(project.read('a')).toBe('mine');
});

test('a record of another version counts as empty', () => {
  const { path } = workspace({ 'record.json': { version: 2, a: 1 } });
  expect([readRecord(path('record.json'), 1), readRecord(path('record.json'), 2)]).toEqual([{}, { version: 2, a: 1 }]);
});

test('only the user may read a record', () => {
  const { path } = workspace();
  replacePrivateFile(path('record.json'), '{}');
  expect(modeOf(path('record.json'))).toBe(0o600);
});

test('only the user may read a saved output', () => {
  const { path } = workspace();
  fitOutput({ folder: () => path('outputs'), limit: () => 1000, mask: (text) => text }, 'x'.repeat(2000));
  expect(readdirSync(path('outputs')).map((name) => modeOf(path(`outputs/${name}`)))).toEqual([0o600]);
});

test("a dead process's claim does not count when another has its number now", () => {
  const { cwd } = workspace({ [`claims/session.${process.pid}.1.0`]: '' });
  expect(countClaims(cwd, 'session')).toBe(0);
});
