import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { windowsNameProblem } from '../../src/features/windows-names/names.ts';
import { detectPlatform } from '../../src/host/platform.ts';
import { chooseShell } from '../../src/host/shell.ts';
import { call, model, workspace } from '../support/index.ts';
import type { Workspace } from '../support/workspace.ts';

function posingAs(project: Workspace, os: string) {
  project.write({ '~/pose.cjs': `Object.defineProperty(process, 'platform', { value: '${os}' });` });
  return { NODE_OPTIONS: `--require ${project.path('~/pose.cjs')}` };
}

test('works on Termux with nothing but sh under the prefix', async () => {
  const project = workspace({ 'a.txt': 'old\n' });
  const PREFIX = project.path('~/usr');
  for (const folder of ['bin', 'tmp']) mkdirSync(`${PREFIX}/${folder}`, { recursive: true });
  symlinkSync('/bin/sh', `${PREFIX}/bin/sh`);
  const scripted = await model([
    call('grep', { pattern: 'ol+d' }),
    call('edit', { path: 'a.txt', old_string: 'old', new_string: 'new' }),
    call('shell', { command: 'echo $0 $TMPDIR' }),
  ]);
  const env = { ...posingAs(project, 'android'), PREFIX, PATH: `${PREFIX}/bin` };
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()], { env });
  expect(scripted.requests[0]?.system).toMatch(/Android \(Termux\).*Shell: sh\..*pkg install/s);
  expect(scripted.results()).toEqual(['a.txt:1:old', 'Edited a.txt at line 1.', `${PREFIX}/bin/sh ${PREFIX}/tmp`]);
  await project.run(['undo'], { env });
  expect(project.read('a.txt')).toBe('old\n');
  expect((await project.run(['doctor'], { env })).stdout).toContain('pkg install ripgrep');
});

test('tells WSL, and takes PREFIX alone for no sign of Termux', () => {
  const wsl = detectPlatform({ WSL_DISTRO_NAME: 'Debian', PWD: '/mnt/c/work', PREFIX: '/usr/local' }, 'linux');
  expect(wsl).toMatchObject({ description: expect.stringContaining('WSL'), foldsCase: true, termux: undefined });
});

test('on Windows prefers Git Bash, then PowerShell, then cmd, and never the bash of WSL', () => {
  const programs = ['Git/cmd/git.exe', 'Git/bin/bash.exe', 'ps/pwsh.exe', 'System32/bash.exe'];
  const project = workspace({
    ...Object.fromEntries(programs.map((name) => [name, ''])),
    'Git/etc/package-versions.txt': 'apr 1.7\nbash 5.2.037-1\n',
    'ps/pwsh.deps.json': '{"targets": {"pwsh/7.5.4": {}}}',
  });
  for (const name of programs) chmodSync(project.path(name), 0o755);
  const shell = (...folders: string[]) =>
    chooseShell(detectPlatform({ Path: folders.map(project.path).join(':') }, 'win32'), undefined);
  expect(shell('System32', 'ps', 'Git/cmd').name).toBe('Git Bash 5.2');
  expect(shell('System32', 'ps').name).toBe('PowerShell 7.5.4');
  expect(shell('System32').syntax).toBe('cmd');
  expect(() => shell().launch('echo a\necho b')).toThrow('only the first line');
});

test('on Windows no reserved name is written, and Git Bash gets its command whole', async () => {
  const project = workspace({ '~/.weft/config.json': { shell: { path: '/bin/bash' } } });
  const scripted = await model([
    call('shell', { command: 'echo x 2>nul' }),
    call('write', { path: 'docs/aux.txt', content: 'x' }),
    call('shell', { command: `printf '%s|' 'p "q r" s' 'a\\\\b' "2>nul"` }),
    call('shell', { command: ": chcp 932; printf '\\214\\213\\211\\312\\n'" }),
  ]);
  await project.run(['-p', 'task', '--mode', 'full', ...scripted.flags()], { env: posingAs(project, 'win32') });
  expect(scripted.results()).toEqual([
    expect.stringContaining('/dev/null'),
    expect.stringContaining('reserved'),
    'p "q r" s|a\\\\b|2>nul|',
    '結果',
  ]);
  expect([project.exists('nul'), project.exists('docs')]).toEqual([false, false]);
});

test('knows which names Windows takes', () => {
  const refused = ['C:\\a\\CON', 'com1.tar.gz', 'lpt9/x', 'a.txt:stream', 'name.', 'what?'];
  const taken = ['C:\\a\\console.ts', '../com10', '\\\\?\\C:\\a', '\\\\host\\share\\.auxiliary', './a'];
  expect([...refused, ...taken].filter(windowsNameProblem)).toEqual(refused);
});

test("output in the locale's encoding, and UTF-8 split in a character, both arrive whole", async () => {
  const scripted = await model([
    call('shell', { command: "printf '\\214\\213\\211\\312\\n結果\\n'" }),
    call('shell', { command: "printf '\\347\\265'; sleep 0.1; printf '\\220\\346\\236\\234'" }),
  ]);
  await workspace().run(['-p', 'task', '--mode', 'full', ...scripted.flags()], { env: { LANG: 'ja_JP.SJIS' } });
  expect(scripted.results()).toEqual(['結果\n結果', '結果']);
});
