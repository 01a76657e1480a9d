/**
 * Plays a developer's day in `auto` mode with the real npm, pip, cargo, pdb, git and vi, against registries on loopback.
 * Run as root, `--uid N` runs weft as that user. Build first.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { call, type Step, serveModel } from '../../test/support/model.ts';
import { startTerminal } from '../../test/support/pty.ts';
import { createWorkspace, type Files, WEFT, type Workspace } from '../../test/support/workspace.ts';

const { values, positionals } = parseArgs({ options: { uid: { type: 'string' } }, allowPositionals: true });
const { uid } = values;
const asUser = uid ? ['setpriv', `--reuid=${uid}`, `--regid=${uid}`, '--clear-groups'] : [];

const shell = (command: string, more = {}): Step => call('shell', { command, ...more });
const job = (action: string, more = {}): Step => call('job', { id: '1', action, ...more });
const type = (text: string): Step => job('input', { text });

function archive(files: Files, [program, ...args]: [string, ...string[]]): Buffer {
  const folder = createWorkspace(files);
  const bytes = execFileSync(program, args, { cwd: folder.cwd });
  folder.remove();
  return bytes;
}

/** Serves the registries both by its address and as a company's proxy, for the host `registry.invalid`. */
async function serveRegistries(): Promise<string> {
  const tgz = archive(
    { 'package/package.json': { name: 'tiny', version: '1.0.0' }, 'package/index.js': "module.exports = 'tiny';" },
    ['tar', 'cz', 'package'],
  );
  const crate = archive(
    {
      'tiny-1.0.0/Cargo.toml': '[package]\nname = "tiny"\nversion = "1.0.0"\n',
      'tiny-1.0.0/src/lib.rs': 'pub const N: u8 = 7;',
    },
    ['tar', 'cz', 'tiny-1.0.0'],
  );
  const wheel = archive(
    {
      'tiny.py': 'N = 7',
      'tiny-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n',
      'tiny-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'tiny-1.0.dist-info/RECORD': '',
    },
    ['sh', '-c', 'python3 -m zipfile -c w.zip tiny* && cat w.zip'],
  );
  const cksum = createHash('sha256').update(crate).digest('hex');
  const server = createServer(({ url = '', headers }, response) => {
    const base = `http://${headers.host}`;
    const version = { name: 'tiny', version: '1.0.0', dist: { tarball: `${base}/tiny.tgz` } };
    const routes: Record<string, string | Buffer> = {
      '/tiny': JSON.stringify({ name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
      '/tiny.tgz': tgz,
      '/simple/tiny/': '<a href="/tiny-1.0-py3-none-any.whl">tiny-1.0-py3-none-any.whl</a>',
      '/tiny-1.0-py3-none-any.whl': wheel,
      '/config.json': JSON.stringify({ dl: `${base}/crates` }),
      '/ti/ny/tiny': JSON.stringify({ name: 'tiny', vers: '1.0.0', deps: [], cksum, features: {}, yanked: false }),
      '/crates/tiny/1.0.0/download': crate,
    };
    const body = routes[new URL(url, base).pathname];
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** One session in a real terminal. Each question must contain the next of `questions`, and gets that answer. */
async function play(
  project: Workspace,
  script: Step[],
  questions: [shows: string, answer: string][],
  env = {},
): Promise<string[]> {
  const scripted = await serveModel([...script, 'All done.']);
  if (uid) execFileSync('chown', ['-R', `${uid}:${uid}`, project.root]);
  const command = [...asUser, process.execPath, WEFT];
  const terminal = startTerminal(project, [...scripted.flags(), '--mode', 'auto', 'go'], { command, env, cols: 140 });
  try {
    for (const [shows, answer] of questions) {
      await terminal.waitFor(shows);
      await terminal.answer(`${answer}\r`);
    }
    for (let asked = -1; asked < scripted.requests.length && !terminal.text().includes('All done.'); ) {
      asked = scripted.requests.length;
      await terminal.waitFor('All done.').catch(() => {});
    }
    await terminal.waitFor('All done.');
    terminal.send('/quit');
    assert.equal(await terminal.exited, 0);
    if (process.env.VERBOSE) console.log(terminal.text(), scripted.results());
    return scripted.results();
  } finally {
    await terminal.close();
    await scripted.close();
    project.remove();
  }
}

const page = (port: number): Promise<string> =>
  fetch(`http://localhost:${port}`).then(
    (answer) => answer.text(),
    () => 'unreachable',
  );

function repository(commits: Files[]): Workspace {
  const project = createWorkspace({ '~/.gitconfig': '[user]\nname = test\nemail = test@example.invalid\n' });
  for (const files of commits) {
    project.write(files);
    project.commit();
  }
  return project;
}

const OUTSIDE = { tty: true, unsandboxed: true };

const scenarios: Record<string, (registry: string) => Promise<void>> = {
  async 'dev-server'(registry) {
    const port = 20_000 + (process.pid % 10_000);
    const project = createWorkspace({
      'package.json': { scripts: { dev: 'node server.js' } },
      'server.js': `http = require('http'); http.createServer((_, r) => r.end(require('tiny') + require('fs').readFileSync('page.txt'))).listen(${port}, 'localhost', () => console.log('ready'));`,
      'page.txt': ' old',
    });
    const seen: string[] = [];
    const look =
      (next: Step): Step =>
      async () => {
        await sleep(300);
        seen.push(await page(port));
        return next as string;
      };
    await play(
      project,
      [
        shell(`npm install tiny --registry ${registry}`),
        shell('npm run dev', { background: true }),
        job('wait', { until: 'ready' }),
        look(call('edit', { path: 'page.txt', old_string: 'old', new_string: 'new' })),
        look(job('stop')),
        look(shell('true')),
      ],
      [['wants to connect to 127.0.0.1', '']],
    );
    assert.deepEqual(seen, ['tiny old', 'tiny new', 'unreachable']);
  },

  async pip(registry) {
    const install =
      'python3 -m pip install -q --target lib -i http://registry.invalid/simple --trusted-host registry.invalid tiny';
    const script = [shell(install), shell('PYTHONPATH=lib python3 -c "import tiny; print(tiny.N)"')];
    const results = await play(createWorkspace(), script, [['wants to connect to registry.invalid', '']], {
      HTTP_PROXY: registry,
    });
    assert.equal(results[1], '7');
  },

  async cargo(registry) {
    const project = createWorkspace({
      'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\ntiny = "1"\n',
      'src/main.rs': 'fn main() { println!("{}", tiny::N); }',
      '~/.cargo/config.toml':
        '[source.crates-io]\nreplace-with = "mock"\n[source.mock]\nregistry = "sparse+http://registry.invalid/"\n',
    });
    const env = { HTTP_PROXY: registry, RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') };
    const results = await play(
      project,
      [shell('cargo build'), shell('cargo run -q --offline')],
      [['wants to connect to registry.invalid', '']],
      env,
    );
    assert.equal(results[1], '7');
  },

  async pdb() {
    const project = createWorkspace({
      'bug.py': 'def mean(xs):\n    n = len(xs) - 1\n    return sum(xs) / n\n\nprint(mean([2, 4]))\n',
    });
    const script = [
      shell('python3 -m pdb bug.py', { tty: true }),
      ...['b mean', 'c', 'n', 'p n', 'q'].map((line) => type(`${line}\n`)),
    ];
    const results = await play(project, script, []);
    assert.match(results[4] ?? '', /^\(Pdb\) p n\n1\n\(Pdb\)/);
    assert.match(results[5] ?? '', /exit code 0/);
  },

  async 'git-add'() {
    const middle = 'same\n'.repeat(10);
    const project = repository([{ a: `one\n${middle}two\n` }]);
    project.write({ a: `ONE\n${middle}TWO\n` });
    const script = [shell('git add -p', OUTSIDE), type('y\n'), type('n\n'), shell('git diff --cached -U0')];
    const results = await play(project, script, [
      ['outside the sandbox', ''],
      ['typed into', 'a'],
    ]);
    assert.match(results[3] ?? '', /-one\n\+ONE$/);
  },

  async 'git-rebase'() {
    const project = repository([{ a: '1' }, { b: '2' }, { c: '3' }]);
    const script = [
      shell('git rebase -i HEAD~2', OUTSIDE),
      type('jcwfixup\x1b'),
      type(':wq\n'),
      shell('git rev-list --count HEAD; ls'),
    ];
    const results = await play(
      project,
      script,
      [
        ['outside the sandbox', ''],
        ['typed into', 'a'],
      ],
      { EDITOR: 'vi' },
    );
    assert.match(results[1] ?? '', /\[Screen.*\npick .*\nfixup /);
    assert.equal(results[3], '2\na\nb\nc');
  },
};

const registry = await serveRegistries();
for (const name of positionals.length > 0 ? positionals : Object.keys(scenarios)) {
  try {
    await scenarios[name]?.(registry);
    console.log(`ok    ${name}`);
  } catch (error) {
    console.log(`FAIL  ${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
