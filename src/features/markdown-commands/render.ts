/** Turns the file of a command or a skill into a prompt. */
import { dirname, join } from 'node:path';
import { claudeHome } from '../../config/settings.ts';
import type { Turn } from '../../core/agent.ts';
import { runShown } from '../../core/calls.ts';
import { fieldList, readMarkdown } from '../../host/markdown-files.ts';
import { isInside } from '../../host/paths.ts';
import { newId } from '../../host/private-files.ts';
import type { Rule } from '../../policy/rules.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { allowedTools, hasLostTrust } from './allowed-tools.ts';
import { type Grant, grantOf } from './files.ts';
import { phrase } from './phrases.ts';
import { fillTemplate } from './template.ts';

export interface Use {
  kind: 'command' | 'skill';
  path: string;
  grant: Grant | undefined;
  argument: string;
}

export interface Rendered {
  text: string;
  /** The rules of its `allowed-tools`. */
  allow: Rule[];
}

/** The command is judged like one of the model's, since the user may never have read the file. */
async function outputOf(context: FeatureContext, command: string, turn: Turn): Promise<string> {
  await context.prepareAgent();
  const call = { type: 'call', id: `inline-${newId()}`, name: 'shell', args: { command } } as const;
  const { ok = true, text } = await runShown({ agent: context.agent, turn }, call);
  turn.signal.throwIfAborted();
  return ok ? text.trim() : `[\`${command}\`: ${text.trim()}]`;
}

export async function render(
  context: FeatureContext,
  { kind, path, grant, argument }: Use,
  turn: Turn,
): Promise<Rendered> {
  const { project } = context.places;
  const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
  const claudeFolders = [join(project, '.claude'), claudeHome(context.places, context.platform.env)];
  const names = fieldList(fields.arguments).flatMap((item) => item.split(/\s+/));
  const variables = {
    CLAUDE_SKILL_DIR: dirname(path),
    CLAUDE_PROJECT_DIR: project,
    CLAUDE_SESSION_ID: context.session.id,
  };
  const pieces = fillTemplate(
    {
      body,
      first: claudeFolders.some((folder) => isInside(folder.toLowerCase(), path.toLowerCase())) ? 0 : 1,
      names,
      takesArguments: kind === 'command' || 'argument-hint' in fields || names.length > 0,
      variables,
    },
    argument,
  );
  // The model may have rewritten the file, and must not be able to widen its own rights that way.
  const changed =
    JSON.stringify(grantOf(fields, body)) !== JSON.stringify(grant) ||
    (grant !== undefined && (await hasLostTrust(context, path)));
  if (changed) context.notify(phrase('command.changed', { path: shortPath(context.places, path) }), 'warning');
  const allow = changed ? [] : allowedTools(context, path, grant?.tools, variables);
  let text = '';
  context.rulebook.setForTurn(allow);
  try {
    for (const piece of pieces)
      text += typeof piece === 'string' ? piece : await outputOf(context, piece.command, turn);
  } finally {
    // The prompt may never be sent.
    context.rulebook.setForTurn([]);
  }
  return { text, allow };
}
