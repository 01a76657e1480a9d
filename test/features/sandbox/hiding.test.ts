import { describe, expect, test } from 'vitest';
import { Covers } from '../../../src/features/sandbox/covers.ts';
import { trustedProgram } from '../../../src/features/sandbox/layout.ts';
import { policyOf } from '../../../src/runtime/rulebook.ts';
import { startApp } from '../../support/app.ts';
import { hasSandbox, runIn, shell } from '../../support/gate.ts';
import { workspace } from '../../support/index.ts';

const AUTO = ['--mode', 'auto'];
const pem = (kind: string, body: string) => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----\n`;
/** Masking cannot recognise a value in capitals, so whatever is absent from this output was hidden. */
const GREP = shell('grep -rn . . --exclude-dir=.git | tr a-z A-Z');

describe.skipIf(!hasSandbox)('the sandbox hides', () => {
  const secrets = {
    '.npmrc': 'registry=https://me:hush-url@registry.example/\n//registry.example/:_authToken=hush-npm\n',
    'credentials.json': '{"private":"hush-json"}',
    'deploy/server.pem': pem('PRIVATE KEY', 'hush-pem'),
    'deploy/secrets.yaml': 'db: hush-yaml\n',
    '.aws/config': 'hush-aws\n',
  };

  test("the project's secret files, also from git, and leaves what the project needs", async () => {
    const project = workspace({
      ...secrets,
      '.env': 'PORT=3000\n',
      'ca.pem': pem('CERTIFICATE', 'public-words'),
      'test/fixtures/tls.key': 'fixture-words',
      '~/.npmrc': 'fund=false\n_auth=hush-home\n',
    });
    project.commit();
    const { results } = await runIn(project, [GREP, shell('git status --short; git diff; cat ~/.npmrc')], AUTO);
    expect(results[0]).not.toContain('HUSH');
    for (const kept of ['REGISTRY=HTTPS://REGISTRY.EXAMPLE/', 'PORT=3000', 'PUBLIC-WORDS', 'FIXTURE-WORDS'])
      expect(results[0]).toContain(kept);
    expect(results[1]).toBe('fund=false');
    expect(project.git('status', '--short') + project.git('ls-files', '-v')).not.toMatch(/^( M|S)/m);
  });

  test('a secret file until a rule allows it, and says which rule', async () => {
    const project = workspace({
      ...secrets,
      'app.sh': 'grep -c yaml deploy/secrets.yaml || { echo bad secrets.yaml; exit 1; }',
    });
    expect((await runIn(project, [shell('sh app.sh')], AUTO)).results[0]).toContain('read(deploy/secrets.yaml)');
    expect(
      (await runIn(project, [shell('sh app.sh')], [...AUTO, '--allow', 'read(deploy/secrets.yaml)'])).results,
    ).toEqual(['1']);
  });

  test('no secret file from a line that names it and is allowed', async () => {
    const line = 'grep -c hush credentials.json';
    expect((await runIn(workspace(secrets), [shell(line)], [...AUTO, '--allow', `shell(${line})`])).results).toEqual([
      '1',
    ]);
  });

  test('no key that a sandboxed command has made', async () => {
    const script = [
      shell('sleep 0.05; mkdir out; echo made > out/dev.key; sleep 0.05'),
      shell('grep -rh . out && rm -r out'),
    ];
    expect((await runIn(workspace(), script, AUTO)).results[1]).toBe('made');
  });

  test("a key of the user's that a sandboxed command has only touched", async () => {
    const script = [shell('sleep 0.05; touch out/plain; sh rename.sh; sleep 0.05'), shell('grep -rh . out')];
    const { app, project, scripted } = await startApp(
      script,
      { 'out/plain': 'hush', 'rename.sh': 'mv out/plain out/dev.key' },
      { overrides: { mode: 'auto' } },
    );
    await app.send('go');
    expect([project.exists('out/dev.key'), scripted.results()[1]]).toEqual([true, expect.not.stringContaining('hush')]);
  });

  test.each(['auto', 'plan'])('what deny rules cover, in %s mode', async (mode) => {
    const project = workspace({
      'private/a': 'hush',
      'src/deep/b.log': 'hush',
      'src/notes.md': 'hush',
      'src/c': 'plain',
      '~/diary/d': 'hush',
    });
    project.commit();
    const deny = ['private/**', '**/*.log', 'notes.md', '~/diary'].flatMap((path) => ['--deny', `read(${path})`]);
    const { results } = await runIn(
      project,
      [GREP, shell('git diff; grep -rh hush $HOME; echo end')],
      ['--mode', mode, ...deny],
    );
    expect(results[0]).toContain('PLAIN');
    expect(results.join()).not.toMatch(/hush/i);
  });

  test('a denied file that appears later, or whose folder is renamed', async () => {
    const project = workspace({ 'a/private/x': 'hush' });
    const later = () => {
      project.write({ 'a/new.log': 'hush' });
      return GREP;
    };
    const script = [shell(`node -e "fs.renameSync('a', 'b')"`), later];
    const { results } = await runIn(project, script, [
      ...AUTO,
      '--deny',
      'read(a/private/**)',
      '--deny',
      'read(*.log)',
    ]);
    expect(results[0]).toContain('EBUSY');
    expect(results[1]).toMatch(/NEW.LOG:1:# HIDDEN[^\n]*$/);
    expect(results[1]).not.toContain('HUSH');
  });

  test('nothing that only an edit rule denies, but keeps it from change', async () => {
    const project = workspace({ 'vendor/a': 'kept\n', 'change.sh': 'cat vendor/a; echo new > vendor/a' });
    const { results } = await runIn(project, [shell('sh change.sh')], [...AUTO, '--deny', 'edit(vendor/**)']);
    expect([results[0], project.read('vendor/a')]).toEqual([expect.stringMatching(/^kept\n.*Read-only/), 'kept\n']);
  });
});

/** A repository with these files committed, and a way to learn whether a secret file in it would be hidden. */
async function covering(files: Record<string, string>) {
  const { app, project } = await startApp([], files);
  project.commit();
  const host = { ...policyOf(app), platform: app.platform };
  const covers = new Covers(host, project.path('../covers'));
  const hides = (name: string) =>
    covers.areasFor([project.path(name)], []).some(({ path }) => path === project.path(name));
  return { project, hides };
}

test('a certificate that comes with its private key is hidden', async () => {
  const { hides } = await covering({ 'both.pem': pem('CERTIFICATE', 'open') + pem('PRIVATE KEY', 'hush') });
  expect(hides('both.pem')).toBe(true);
});

test('a key among the tests is hidden if it is not committed', async () => {
  const { project, hides } = await covering({ 'test/a.txt': '' });
  project.write({ 'test/real.key': 'hush' });
  expect(hides('test/real.key')).toBe(true);
});

test('hiding a committed file runs no program that the repository names', async () => {
  const { project, hides } = await covering({ 'a.key': 'hush' });
  project.git('config', 'core.fsmonitor', 'touch ran; false');
  expect([hides('a.key'), project.exists('ran')]).toEqual([true, false]);
});

test("a program of the project's own is not run outside the sandbox", () => {
  const project = workspace();
  const host = (folder: string): any => ({
    platform: { find: () => project.path('bin/git') },
    places: { project: folder, userHome: project.userHome },
  });
  const found = [project.path('other'), project.cwd].map((folder) => trustedProgram(host(folder), 'git'));
  expect(found).toEqual([project.path('bin/git'), undefined]);
});
