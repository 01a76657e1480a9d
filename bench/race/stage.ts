/** Sets up one run: a fresh git project, the model server, and a clean environment. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Contestant } from './contestants.ts';
import { type Model, type Step, startModel } from './model.ts';
import { endTree } from './processes.ts';
import { PROMPT } from './workload.ts';

export interface Stage {
  model: Model;
  cwd: string;
  env: Record<string, string>;
  argv(mode: 'headless' | 'tui'): string[];
}

export interface Scene {
  files?: Record<string, string>;
  script: Step[];
  countsTokens?: boolean;
}

export function writeFiles(dir: string, files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
}

export const projectDir = (contestant: Contestant): string => join(contestant.scratch, 'project');

/** The home directory is kept from run to run, as a user's is; the project is not. */
export async function onStage<T>(
  contestant: Contestant,
  { files = {}, script, countsTokens }: Scene,
  run: (stage: Stage) => Promise<T>,
): Promise<T> {
  const cwd = projectDir(contestant);
  const [home, tmp] = ['home', 'tmp'].map((name) => join(contestant.scratch, name));
  rmSync(cwd, { recursive: true, force: true });
  for (const dir of [cwd, home, tmp]) mkdirSync(dir, { recursive: true });

  const base = {
    HOME: home,
    TMPDIR: tmp,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  };
  writeFiles(cwd, { 'README.md': '# Sample\n', ...files });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=race', '-c', 'user.email=race@example.invalid', ...args], {
      cwd,
      env: base,
      stdio: 'ignore',
    });
  git('init');
  git('add', '.');
  git('commit', '-m', 'Sample');

  const model = await startModel((index) => script[index] ?? { text: 'The script has ended.' }, { countsTokens });
  try {
    const context = { url: model.url, home, cwd, prompt: PROMPT };
    writeFiles(home, contestant.files?.(context) ?? {});
    const env = { ...base, ...contestant.env?.(context) };
    return await run({
      model,
      cwd,
      env,
      argv: (mode) => [...contestant.command, ...(contestant[mode]?.(context) ?? [])],
    });
  } finally {
    endTree();
    model.close();
    await sleep(50);
  }
}
