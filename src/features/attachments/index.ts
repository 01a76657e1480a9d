/** Sends each `@path` that a prompt mentions along with it. */

import { statSync } from 'node:fs';
import type { Scope } from '../../core/agent.ts';
import { runShown } from '../../core/calls.ts';
import { attempt } from '../../core/errors.ts';
import type { UserMessage } from '../../core/messages.ts';
import { attachment } from '../../core/messages.ts';
import { locate, type Places } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';

/** Chinese and Japanese put no space before a mention, so only an ASCII word character rules one out, as in an address. */
const MENTION = /(?<![\w@./-])@(?:"([^"\n]+)"|([^\s"，。、；：！？（）「」]+))/g;
/** Longer text is pasted material, whose `@` signs are not the user's own. */
const MAX_PROMPT_CHARS = 20_000;

function kindOf(places: Places, path: string): 'read' | 'list' | undefined {
  return attempt(() => (statSync(locate(places, path).path).isDirectory() ? 'list' : 'read'));
}

/** The mention as typed, then without what may trail it in a sentence. */
function readings(mention: string): string[] {
  return [mention, mention.replace(/[.,;:!?)\]']+$/, ''), mention.replace(/(?<=\.\w+)[^\w./-].*$/, '')];
}

function mentionedPaths(places: Places, { text }: UserMessage): string[] {
  const mentions = text.length > MAX_PROMPT_CHARS ? [] : [...text.matchAll(MENTION)];
  return mentions.flatMap(
    ([, quoted, bare]) => readings(quoted ?? bare ?? '').find((path) => path && kindOf(places, path)) ?? [],
  );
}

/** The file passes the gate like any other read. */
async function attach(context: FeatureContext, scope: Scope, prompt: UserMessage, path: string): Promise<void> {
  const name = kindOf(context.places, path) ?? 'read';
  const {
    ok = true,
    text,
    images,
    brief,
  } = await runShown(scope, {
    type: 'call',
    id: `attachment-${path}`,
    name,
    args: { path, ...(name === 'read' && { offset: 1 }) },
  });
  if (ok) scope.agent.inbox.add(attachment(`The user attached ${path}:\n${text}`, images), prompt);
  else context.notify(phrase('app.notAttached', { path, detail: brief ?? text }), 'warning');
}

export const attachments: FeatureModule = {
  create: (context) => ({
    async beforePrompts(scope, prompts) {
      if (scope.agent.parent) return;
      const mentions = prompts.flatMap((prompt) =>
        mentionedPaths(context.places, prompt).map((path) => [path, prompt] as const),
      );
      for (const [path, prompt] of new Map(mentions)) await attach(context, scope, prompt, path);
    },
  }),
};
