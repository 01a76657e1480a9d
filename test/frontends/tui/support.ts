import { model, workspace } from '../../support/index.ts';
import type { Step } from '../../support/model.ts';
import type { TerminalOptions } from '../../support/pty.ts';
import { openTerminal } from '../../support/terminal.ts';
import type { Files } from '../../support/workspace.ts';

/** weft on a terminal, connected to a scripted model and ready for input. */
export async function session(
  script: Step[] = [],
  options: TerminalOptions & { files?: Files; flags?: string[] } = {},
) {
  const [project, scripted] = [workspace(options.files), await model(script)];
  const terminal = openTerminal(project, [...scripted.flags(), ...(options.flags ?? [])], options);
  await terminal.ready();
  /** What the user said, as of the latest request. */
  const said = () =>
    (scripted.requests.at(-1)?.items ?? []).flatMap((item) =>
      item.kind === 'user' ? item.text.replace(/<weft>.*<\/weft>\s*/s, '') || [] : [],
    );
  return { project, model: scripted, terminal, said };
}

export const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${word}-${String(index).padStart(3, '0')}`);

/** A step that the model holds back until `open` is called. */
export function gated<T>(reply: T) {
  let open = () => {};
  const opened = new Promise<T>((resolve) => {
    open = () => resolve(reply);
  });
  return { step: () => opened, open };
}
