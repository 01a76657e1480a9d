/** Markdown files that stand for a prompt, each offered as a slash command. */

import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders, mayLoad, promptCommand, skipping } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { MarkdownCommand } from './files.ts';
import { fillArguments, loadCommands } from './files.ts';

export { fillArguments } from './files.ts';

function createCommands(context: FeatureContext): Feature {
  let found: Promise<MarkdownCommand[]> | undefined;
  return {
    reload() {
      found = undefined;
    },
    async commands() {
      found ??= loadCommands(
        extensionFolders(context, 'commands'),
        (path) => mayLoad(context, path),
        skipping(context),
      );
      return (await found).map(({ template, ...command }) =>
        promptCommand(context, command, (argument) => fillArguments(template, argument)),
      );
    },
  };
}

export const markdownCommands: FeatureModule = { create: createCommands, extension: true };
