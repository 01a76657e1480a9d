import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import type { Overrides } from '../../src/config/settings.ts';
import type { Effect } from '../../src/core/tool.ts';
import { createApp } from '../../src/frontends/create-app.ts';
import { locate } from '../../src/host/paths.ts';
import { call, model, workspace } from './index.ts';
import type { Step } from './model.ts';
import type { Files, RunOptions, Workspace } from './workspace.ts';

export const shell = (command: string, more = {}) => call('shell', { command, ...more });

export const hasSandbox = (() => {
  try {
    execFileSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true'], { stdio: 'ignore' });
    return true;
  } catch {
    return false;
  }
})();

/** One headless run in a project that the test has arranged. */
export async function runIn(project: Workspace, script: Step[], flags: string[], options?: RunOptions) {
  const scripted = await model([...script, 'Done.']);
  const run = await project.run(['-p', 'task', ...scripted.flags(), ...flags], options);
  return { run, scripted, results: scripted.results() };
}

/** The real gate of an app in a real folder, asked directly. */
export async function gateOf(overrides: Overrides, files: Files = {}) {
  const project = workspace(files);
  const app = await createApp({ cwd: project.cwd, env: project.env, overrides });
  onTestFinished(() => app.close());
  await app.start();
  const decide = async (tool: string, ...effects: Effect[]): Promise<any> => app.agent.gate.decide(tool, effects);
  return {
    app,
    project,
    decide,
    command: (command: string, unsandboxed?: boolean) => decide('shell', { kind: 'command', command, unsandboxed }),
    read: (path: string) => decide('read', { kind: 'read', ...locate(app.places, path) }),
    edit: (path: string, tool = 'edit') =>
      decide(tool, { kind: 'read', ...locate(app.places, path) }, { kind: 'write', ...locate(app.places, path) }),
  };
}

/** The inputs that do not get the decision, so that a failure names them all. */
export async function except(decision: string, judge: (input: string) => Promise<any>, inputs: string[]) {
  const verdicts = await Promise.all(inputs.map((input) => judge(input)));
  return inputs.filter((_, at) => verdicts[at].decision !== decision);
}
