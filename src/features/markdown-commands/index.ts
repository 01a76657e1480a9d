/** Markdown files that stand for a prompt, each offered as a slash command. */

import type { Turn } from '../../core/agent.ts';
import type { Denial } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders, promptCommand } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { MarkdownCommand } from './files.ts';
import { loadCommands } from './files.ts';
import { phrase } from './phrases.ts';
import type { Rendered, Use } from './render.ts';

export { commandFiles, type Grant, grantOf, mentionUnusedFields, summaryOf } from './files.ts';

interface CommandsFeature extends Feature {
  /** The file's text with its placeholders filled and its inline commands run. */
  render(use: Use, turn: Turn): Promise<string>;
}

function createCommands(context: FeatureContext): CommandsFeature {
  let found: Promise<MarkdownCommand[]> | undefined;
  /** The inline commands that nobody could approve. They count against the turn that their prompt starts. */
  let denied: Denial[] = [];
  /** The prompt that has been made and not yet sent. */
  let made: Rendered | undefined;
  const all = (): Promise<MarkdownCommand[]> =>
    (found ??= loadCommands(context, extensionFolders(context, 'commands')));

  async function render(use: Use, turn: Turn): Promise<string> {
    made = await (await import('./render.ts')).render(context, use, turn);
    denied = turn.denied;
    return made.text;
  }

  // `--trust` leaves no digest to compare with later, so the files are loaded before anything can change them.
  async function pinTrusted(): Promise<void> {
    if (context.overrides.trust) await all();
  }

  return {
    render,
    start: pinTrusted,
    reload() {
      found = undefined;
      return pinTrusted();
    },
    turnStart({ turn }) {
      turn.denied.push(...denied);
      denied = [];
    },
    beforePrompts({ agent }, prompts) {
      if (!made || agent !== context.agent) return;
      const { text, allow } = made;
      made = undefined;
      if (prompts.some((prompt) => prompt.text.includes(context.mask(text)))) context.rulebook.setForTurn(allow);
    },
    turnEnd({ agent }) {
      if (agent === context.agent) context.rulebook.setForTurn([]);
    },
    commands: async () =>
      (await all()).map((command) =>
        promptCommand(context, command, (argument, turn) =>
          render({ kind: 'command', path: command.path, grant: command.grant, argument }, turn),
        ),
      ),
    status: async () =>
      (await all()).map(({ name, path }) => ({ kind: phrase('command.status'), name: `/${name}`, source: path })),
  };
}

export const markdownCommands: FeatureModule<CommandsFeature> = { create: createCommands, extension: true };
