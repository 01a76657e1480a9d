/** Code of the project that runs outside the sandbox must still be what it was when weft loaded its settings. */
import { dirname } from 'node:path';
import { type CommandLine, commandsOfScript, findRunFiles } from '../../config/run-files.ts';
import { createQueue } from '../../core/abort.ts';
import { WeftError } from '../../core/errors.ts';
import { readText } from '../../host/files.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { phrase } from './phrases.ts';

/** Resolves if the code is unchanged or the user accepts the change, and otherwise throws. */
export type CodeCheck = (signal?: AbortSignal) => Promise<void>;

export function pin(context: FeatureContext, lines: CommandLine[], folder = context.places.cwd): CodeCheck {
  const { places, dialogs, t } = context;
  const look = () => findRunFiles(places.project, folder, lines);
  const oneAtATime = createQueue();
  let pinned = look();
  let declined = '';

  async function accepts(files: string, text: string, signal?: AbortSignal): Promise<boolean> {
    const answer = await dialogs?.choose(
      {
        title: t(phrase('trust.runChanged', { files })),
        body: { type: 'text', text: context.mask(text) },
        options: [
          { label: t(phrase('trust.later')), value: false, key: 'n' },
          { label: t(phrase('trust.yes')), value: true, key: 'y' },
        ],
        current: false,
      },
      signal,
    );
    return answer === true;
  }

  return (signal) =>
    oneAtATime(async () => {
      const now = look();
      const changed = [...now].filter(([path, content]) => content !== pinned.get(path));
      if (changed.length === 0) return;
      const files = changed.map(([path]) => displayPath(places.cwd, path)).join(', ');
      const text = changed.map(([, content = '']) => Buffer.from(content, 'latin1').toString()).join('\n');
      // The same change is not asked about at every call.
      if (files + text === declined || !(await accepts(files, text, signal))) {
        if (!signal?.aborted) declined = files + text;
        throw new WeftError(phrase('trust.codeChanged', { files }));
      }
      pinned = now;
    });
}

export async function pinLateCode(context: FeatureContext, plugin: string): Promise<CodeCheck | undefined> {
  // What the plugin imports at its top is in memory already, so a change to that file has no effect.
  const source = (await readText(plugin).catch(() => '')) ?? '';
  const later = source.replace(/^(?:\S.*\b(?:from |require\()|import )['"].*/gm, '');
  const lines = commandsOfScript(plugin, later);
  return lines.length > 0 ? pin(context, lines, dirname(plugin)) : undefined;
}
