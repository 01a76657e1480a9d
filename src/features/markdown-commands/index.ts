/** Markdown files that stand for a prompt, each offered as a slash command. */

import type { Turn } from '../../core/agent.ts';
import type { Denial } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders, promptCommand } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { MarkdownCommand } from './files.ts';
import { loadCommands } from './files.ts';
import { phrase } from './phrases.ts';
import type { Use } from './render.ts';

export { commandFiles, mentionUnusedFields, summaryOf } from './files.ts';

interface CommandsFeature extends Feature {
  /** The file's text with its placeholders filled and its inline commands run. */
  render(use: Use, turn: Turn): Promise<string>;
}

function createCommands(context: FeatureContext): CommandsFeature {
  let found: Promise<MarkdownCommand[]> | undefined;
  /** The inline commands that nobody could approve. They count against the turn that their prompt starts. */
  let denied: Denial[] = [];
  const all = (): Promise<MarkdownCommand[]> =>
    (found ??= loadCommands(context, extensionFolders(context, 'commands')));

  async function render(use: Use, turn: Turn): Promise<string> {
    const text = await (await import('./render.ts')).render(context, use, turn);
    denied = turn.denied;
    return text;
  }

  return {
    render,
    reload() {
      found = undefined;
    },
    turnStart({ turn }) {
      turn.denied.push(...denied);
      denied = [];
    },
    commands: async () =>
      (await all()).map((command) =>
        promptCommand(context, command, (argument, turn) =>
          render({ kind: 'command', path: command.path, argument }, turn),
        ),
      ),
    status: async () =>
      (await all()).map(({ name, path }) => ({ kind: phrase('command.status'), name: `/${name}`, source: path })),
  };
}

export const markdownCommands: FeatureModule<CommandsFeature> = { create: createCommands, extension: true };
