import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { call, model } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { Workspace } from '../../support/workspace.ts';

export const shell = (command: string) => call('shell', { command });
export const edit = (path: string, old_string: string, new_string: string) =>
  call('edit', { path, old_string, new_string });

/** Every path below a folder with its mode and content, leaving out `.git` folders inside it. */
export function treeOf(folder: string) {
  const tree: Record<string, string> = {};
  const visit = (name: string) => {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from(name, 'latin1')]);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[name] = `link ${readlinkSync(path, 'latin1')}`;
    else if (stats.isFile()) tree[name] = `file ${mode} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`;
    else {
      tree[name] = `folder ${mode}`;
      for (const child of readdirSync(path, 'latin1')) if (child !== '.git') visit(`${name}/${child}`);
    }
  };
  visit('');
  return tree;
}

/** One headless turn in `full` mode. */
export async function turn(project: Workspace, steps: Step[], flags: string[] = [], cwd?: string) {
  const scripted = await model([...steps, 'Done.']);
  const run = await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'full', ...flags], { cwd });
  expect(run.code, run.stderr).toBe(0);
  return { stderr: run.stderr, model: scripted };
}

export function storeOf(project: Workspace) {
  const [id] = readdirSync(`${project.home}/projects`);
  return `${project.home}/projects/${id}/undo/v1`;
}

/** Everything under `$WEFT_HOME`, as one text. */
export function homeText(project: Workspace) {
  return (readdirSync(project.home, { recursive: true }) as string[])
    .map((name) => `${project.home}/${name}`)
    .map((path) => (lstatSync(path).isFile() ? readFileSync(path, 'latin1') : ''))
    .join('\n');
}

/** A command that names no file of the project, and runs until `meanwhile` lets it end. */
export function slowCommand(project: Workspace, name = 'slow') {
  const [started, go] = [`${project.root}/${name}.started`, `${project.root}/${name}.go`];
  project.write({ [`../${name}.sh`]: `touch ${started}; until [ -e ${go} ]; do sleep 0.01; done` });
  return {
    line: `sh ../${name}.sh`,
    async meanwhile(act: () => unknown) {
      await vi.waitUntil(() => project.exists(started), { timeout: 30_000, interval: 10 });
      await act();
      project.write({ [go]: '' });
    },
  };
}
