import { mkdirSync, symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { type ModelOptions, type Step, serveModel } from './model.ts';
import { createWorkspace, type Files } from './workspace.ts';

export { call, extendsRequest } from './model.ts';
export { isAlive } from './workspace.ts';

const SHARED_CODE_CACHE = fileURLToPath(new URL('../../node_modules/.cache/weft-code', import.meta.url));

/** Removed when the test ends. Its user has never run weft. */
export function untouchedWorkspace(files?: Files) {
  const created = createWorkspace(files);
  onTestFinished(created.remove);
  return created;
}

/** Removed when the test ends. All of these share one code cache, which halves the work of each start. */
export function workspace(files?: Files) {
  const created = untouchedWorkspace(files);
  for (const folder of [SHARED_CODE_CACHE, `${created.home}/cache`])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  symlinkSync(SHARED_CODE_CACHE, `${created.home}/cache/code`);
  return created;
}

/** Closed when the test ends. */
export async function model(script?: Step[] | Step, options?: ModelOptions) {
  const served = await serveModel(script, options);
  onTestFinished(served.close);
  return served;
}

/** Plays a script through one headless run, in `full` mode unless the flags say otherwise. */
export async function play(files: Files, script: Step[], flags: string[] = []) {
  const [project, scripted] = [workspace(files), await model(script)];
  const run = await project.run(['-p', 'task', ...scripted.flags(), '--mode', 'full', ...flags]);
  return { project, model: scripted, run, results: scripted.results() };
}
