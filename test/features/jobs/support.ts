import type { App } from '../../../src/runtime/app.ts';

/** A job on a terminal, started without the time that the shell tool gives it to print its first lines. */
export async function startJob(app: App, line: string) {
  const command = await app.shell.start(line, 'none', { typist: 'weft', isJob: true });
  return app.shell.keepAsJob({ line, command, confinement: 'none', owner: app.agent, leftover: false });
}
