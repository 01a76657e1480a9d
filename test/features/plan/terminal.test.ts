import { expect, test } from 'vitest';
import { call } from '../../support/index.ts';
import { openSession, openTerminal } from '../../support/terminal.ts';

const write = call('write', { path: 'f', content: 'x' });

test('a plan is rejected with a note, then edited and approved', async () => {
  const submit = (plan: string) => call('plan', { action: 'submit', plan });
  const script = [submit('first idea'), submit('second idea'), write, 'built'];
  const editor = { 'editor.sh': 'echo "my idea" > "$1"' };
  const { project, scripted, terminal } = await openSession(script, [], editor, { EDITOR: 'sh editor.sh' });
  terminal.send('/plan');
  await terminal.waitFor('Plan mode is on');
  terminal.send('go');
  await terminal.waitFor('first idea');
  await terminal.answer('n');
  await terminal.waitFor('What should change?');
  await terminal.answer('shorter\r');
  await terminal.waitFor('second idea');
  await terminal.answer('4\r');
  await terminal.waitFor('my idea');
  await terminal.answer('2\r');
  await terminal.waitFor('built');
  expect(scripted.results()).toMatchObject(
    [/They said: shorter/, /approved.*my idea/s, /f/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(project.read('f')).toBe('x');
});

test("a question, a sub-agent's approval, a job and a list that outlives the process", async () => {
  const { project, scripted, terminal } = await openSession(
    [
      call('todo', { items: [{ text: 'paint the shed', status: 'in_progress' }] }),
      call('shell', { command: 'sh job.sh', background: true }),
      call('ask', { question: 'Which colour?', options: ['red', 'blue'] }),
      call('agent', { task: 'paint' }),
      write,
      'painted',
      'all over',
    ],
    ['--allow', 'shell(sh job.sh)'],
    { 'job.sh': 'until [ -f f ]; do sleep 0.05; done; echo serving; touch said; sleep 60' },
  );
  terminal.send('go');
  await terminal.waitFor('Something else');
  await terminal.answer('2\r');
  await terminal.waitFor('agent 1 asks: Create f?');
  await terminal.answer('y\r');
  await terminal.waitFor('all over');
  expect(scripted.results().slice(2)).toEqual(['The user answered: blue', 'painted']);
  await expect.poll(() => project.exists('said')).toBe(true);
  terminal.send('/jobs 1');
  await terminal.waitFor('serving');
  terminal.send('/jobs stop 1');
  await terminal.waitFor('1  ended');
  terminal.press('ctrl+d');
  await terminal.exited;
  await openTerminal(project, ['-c', ...scripted.flags()]).waitFor(/paint the shed\n(.*\n)?── /, 'screen');
});

test('a sentence typed slowly at the plan question is a note, and approves nothing', async () => {
  const { scripted, terminal } = await openSession(
    [call('plan', { action: 'submit', plan: 'an idea' }), 'Noted.'],
    ['--mode', 'plan'],
  );
  terminal.send('go');
  await terminal.waitFor('an idea');
  await terminal.answer('y');
  await terminal.answer('es, but ask\r');
  await terminal.waitFor('Noted.');
  expect(scripted.results()[0]).toMatch(/did not approve.*They said: yes, but ask/);
});
