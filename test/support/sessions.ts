import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Request, ScriptedModel } from './model.ts';
import type { Workspace } from './workspace.ts';

export function projectData({ home }: Workspace) {
  return join(home, 'projects', readdirSync(join(home, 'projects'))[0]!);
}

/** Oldest first. */
export function logs(project: Workspace) {
  const folder = join(projectData(project), 'sessions');
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}

export const entries = (path: string) =>
  readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export const userTexts = (request: Request | undefined) =>
  request?.items.flatMap((item) => (item.kind === 'user' ? item.text : [])) ?? [];

/** One headless turn against the model, in `full` mode unless the flags say otherwise. */
export const asker =
  (project: Workspace, scripted: ScriptedModel) =>
  (task: string, ...flags: string[]) =>
    project.run(['-p', task, '--mode', 'full', '--json', ...scripted.flags(), ...flags]);

export const compactions = (run: { events: any[] }) =>
  run.events.flatMap((event) => (event.type === 'compaction' ? event.method : []));

export const filler = (label: string, lines: number) =>
  Array.from({ length: lines }, (_, index) => `${label} line ${index} of some ordinary text in a file`).join('\n');
