import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Message } from '../../src/core/messages.ts';
import { findPlaces } from '../../src/host/paths.ts';
import { Session } from '../../src/session/session.ts';
import { findSession } from '../../src/session/store.ts';
import { workspace } from '../support/index.ts';

const said = (text: string): Message => ({ role: 'user', text });
const unmasked = (text: string) => text;
const view = (session: Session) =>
  structuredClone([session.messages, session.state('k"'), session.state('k'), session.prefix]);

function store() {
  const project = workspace();
  const places = findPlaces(project.cwd, project.env);
  return {
    create() {
      const session = new Session(places, unmasked);
      session.append(said('start'));
      return session;
    },
    reopen(session: Session, mask = unmasked) {
      session.close();
      return Session.open(places, mask, findSession(places.projectData, session.id));
    },
  };
}

test('any mix of changes, rewinds, forks and resumes reads back as it was', () => {
  const { create, reopen } = store();
  const kind = fc.constantFrom('say', 'compact', 'k', 'k"', 'prefix', 'rewind', 'fork', 'reopen');
  fc.assert(
    fc.property(fc.array(fc.tuple(kind, fc.string({ unit: 'binary' }), fc.nat()), { minLength: 8 }), (steps) => {
      let session = create();
      const past = [{ head: session.head, seen: view(session) }];
      for (const [action, text, pick] of steps) {
        let expected: unknown;
        if (action === 'say') session.append(said(text));
        else if (action === 'compact') session.replace([said(text)]);
        else if (action === 'prefix') session.setPrefix({ system: text, tools: [] });
        else if (action === 'rewind') {
          const target = past[pick % past.length]!;
          session.rewindTo(target.head);
          expected = target.seen;
        } else if (action === 'fork' || action === 'reopen') {
          const before = session;
          expected = view(before);
          session = action === 'fork' ? before.fork() : reopen(before);
          before.close();
        } else session.setState(action, text);
        if (expected) expect(view(session)).toEqual(expected);
        past.push({ head: session.head, seen: view(session) });
      }
      session.close();
    }),
    { numRuns: 50 },
  );
});

test('a log cut at any byte keeps its whole lines and takes more', () => {
  const { create, reopen } = store();
  const texts = ['一', 'x'.repeat(1_100_000), '三'];
  fc.assert(
    fc.property(fc.nat(200), (cut) => {
      const session = create();
      for (const text of texts) session.append(said(text));
      const bytes = readFileSync(session.path);
      const lastLine = bytes.length - bytes.lastIndexOf('\n', -2) - 1;
      writeFileSync(session.path, bytes.subarray(0, bytes.length - cut));
      const resumed = reopen(session);
      resumed.append(said('more'));
      const again = reopen(resumed);
      const whole = cut <= 1 ? 3 : cut <= lastLine + 1 ? 2 : 1;
      expect(again.messages).toEqual(['start', ...texts.slice(0, whole), 'more'].map(said));
      again.close();
    }),
    { numRuns: 15, examples: [[0], [1], [2]] },
  );
});

test('a resume reads nothing before the last compaction, and does without a damaged one', () => {
  const { create, reopen } = store();
  const session = create();
  session.setState('k', 'kept');
  session.replace([said('summary')]);
  const log = readFileSync(session.path, 'utf8');
  const damage = (text: string) => {
    writeFileSync(session.path, log.replace(text, '\0'));
    const resumed = reopen(session);
    resumed.close();
    return [resumed.messages, resumed.state('k'), resumed.damaged];
  };
  expect(damage('"kept"')).toEqual([[said('summary')], 'kept', 0]);
  expect(damage('"summary"')).toEqual([[said('start')], 'kept', 1]);
});

test('a write by another program stops this one, and a fork loses nothing', () => {
  const session = store().create();
  writeFileSync(session.path, '{"id":2,"parent":1,"type":"message","message":{"role":"user","text":"theirs"}}\n', {
    flag: 'a',
  });
  expect(() => session.append(said('mine'))).toThrow('Another program');
  const fork = session.fork();
  expect(fork.messages).toEqual([said('start'), said('mine')]);
  expect(fork.outputsFolder).toBe(session.outputsFolder);
  for (const open of [session, fork]) open.close();
  expect(readFileSync(session.path, 'utf8')).not.toContain('mine');
});

test('only its owner can read a log', () => {
  const session = store().create();
  session.close();
  expect(statSync(session.path).mode & 0o777).toBe(0o600);
});

test('work that outlives a session does not write to its log', () => {
  const session = store().create();
  session.close();
  expect(() => session.append(said('late'))).not.toThrow();
  expect(readFileSync(session.path, 'utf8')).not.toContain('late');
});

test('a change that could not be written is written on closing', () => {
  const session = store().create();
  const { size } = statSync(session.path);
  truncateSync(session.path, size + 1);
  expect(() => session.append(said('mine'))).toThrow();
  truncateSync(session.path, size);
  session.close();
  expect(readFileSync(session.path, 'utf8')).toContain('mine');
});

test('what has become secret since it was logged is masked after a resume, and after a rewind', () => {
  const { create, reopen } = store();
  const session = reopen(create(), (text) => text.replace('start', '#'));
  expect(session.messages).toEqual([said('#')]);
  session.rewindTo(session.head);
  expect(session.messages).toEqual([said('#')]);
  session.close();
});

test('a line that holds no message, though it is valid JSON, is passed over as damaged', () => {
  const { create, reopen } = store();
  const session = create();
  session.append({ role: 'assistant', parts: [] } as any);
  const resumed = reopen(session);
  resumed.close();
  expect([resumed.messages, resumed.damaged]).toEqual([[said('start')], 1]);
});
