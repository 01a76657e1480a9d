import { onTestFinished } from 'vitest';
import { model, workspace } from './index.ts';
import type { Step } from './model.ts';
import { startTerminal } from './pty.ts';
import type { Files } from './workspace.ts';

/** Closed when the test ends. */
export function openTerminal(...args: Parameters<typeof startTerminal>) {
  const terminal = startTerminal(...args);
  onTestFinished(terminal.close);
  return terminal;
}

/** weft on a tall terminal, connected to a scripted model and ready for input. */
export async function openSession(script: Step[], flags: string[] = [], files: Files = {}, env = {}) {
  const [project, scripted] = [workspace(files), await model(script)];
  const terminal = openTerminal(project, [...scripted.flags(), ...flags], { env, rows: 40 });
  await terminal.ready();
  return { project, scripted, terminal };
}
