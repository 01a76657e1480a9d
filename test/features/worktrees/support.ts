import { chmodSync, existsSync } from 'node:fs';
import { listCopies } from '../../../src/features/worktrees/copies.ts';
import { createCopy, surveyProject } from '../../../src/features/worktrees/create.ts';
import { findPlaces } from '../../../src/host/paths.ts';
import { detectPlatform } from '../../../src/host/platform.ts';
import { call, model, workspace } from '../../support/index.ts';
import type { Files, Workspace } from '../../support/workspace.ts';

export function repository(files: Files = {}) {
  const project = workspace(files);
  project.commit();
  return project;
}

/** Makes a copy in this process. `write` and `at` take paths in it. */
export async function copyOf(project: Workspace, name = 'w') {
  const host = { places: findPlaces(project.cwd, project.env), platform: detectPlatform(project.env) };
  const { copy } = await createCopy(host, name, await surveyProject(host));
  const at = (path: string) => `${copy.files}/${path}`;
  const write = (files: Files) =>
    project.write(Object.fromEntries(Object.entries(files).map(([path, content]) => [at(path), content])));
  return { host, copy, at, write };
}

/** Has the model run a command in the worktree `w`, and gives its output. */
export async function inWorktree(project: Workspace, command: string, flags: string[] = []) {
  const scripted = await model([call('shell', { command })]);
  const run = await project.run(['--worktree=w', '-p', 'task', ...scripted.flags(), '--mode', 'full', ...flags]);
  return { run, scripted, output: scripted.results()[0] ?? '' };
}

export function copyNames(project: Workspace) {
  return listCopies(findPlaces(project.cwd, project.env)).map(({ name }) => name);
}

/** Gives the environment in which this shell script runs before each git command, with that command's arguments. */
export function beforeEachGit(project: Workspace, script: string) {
  const real = project.env.PATH.split(':').find((folder) => existsSync(`${folder}/git`));
  project.write({ '../bin/git': `#!/bin/sh\n${script}\nexec ${real}/git "$@"\n` });
  chmodSync(project.path('../bin/git'), 0o755);
  return { PATH: `${project.path('../bin')}:${project.env.PATH}` };
}
