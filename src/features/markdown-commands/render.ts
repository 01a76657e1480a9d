/** Turns the file of a command or a skill into a prompt. */
import { dirname, join } from 'node:path';
import { claudeHome } from '../../config/settings.ts';
import type { Turn } from '../../core/agent.ts';
import { runShown } from '../../core/calls.ts';
import { fieldList, readMarkdown } from '../../host/markdown-files.ts';
import { isInside } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { fillTemplate } from './template.ts';

export interface Use {
  kind: 'command' | 'skill';
  path: string;
  argument: string;
}

/** The command is judged like one of the model's, since the user may never have read the file. */
async function outputOf(context: FeatureContext, command: string, turn: Turn): Promise<string> {
  await context.prepareAgent();
  const call = { type: 'call', id: `inline-${newId()}`, name: 'shell', args: { command } } as const;
  const { ok = true, text } = await runShown({ agent: context.agent, turn }, call);
  turn.signal.throwIfAborted();
  return ok ? text.trim() : `[\`${command}\`: ${text.trim()}]`;
}

export async function render(context: FeatureContext, { kind, path, argument }: Use, turn: Turn): Promise<string> {
  const { project } = context.places;
  const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
  const claudeFolders = [join(project, '.claude'), claudeHome(context.places, context.platform.env)];
  const names = fieldList(fields.arguments).flatMap((item) => item.split(/\s+/));
  const pieces = fillTemplate(
    {
      body,
      first: claudeFolders.some((folder) => isInside(folder, path)) ? 0 : 1,
      names,
      takesArguments: kind === 'command' || 'argument-hint' in fields || names.length > 0,
      variables: {
        CLAUDE_SKILL_DIR: dirname(path),
        CLAUDE_PROJECT_DIR: project,
        CLAUDE_SESSION_ID: context.session.id,
      },
    },
    argument,
  );
  let text = '';
  for (const piece of pieces) text += typeof piece === 'string' ? piece : await outputOf(context, piece.command, turn);
  return text;
}
