/** Sends each `@path` that a prompt mentions along with it. */

import { statSync } from 'node:fs';
import type { Scope } from '../../core/agent.ts';
import { runShown } from '../../core/calls.ts';
import { attempt } from '../../core/errors.ts';
import type { UserMessage } from '../../core/messages.ts';
import { attachment } from '../../core/messages.ts';
import type { Places } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { locateAsMeant } from '../../tools/files/missing.ts';
import { phrase } from './phrases.ts';

/** Chinese and Japanese put no space before a mention, so only an ASCII word character rules one out, as in an address. */
const MENTION = /(?<![\w@./-])@(?:"([^"\n]+)"|([^\s"，。、；：！？（）「」]+))/g;
/** Lines after a path, as in `#L10-L20`, `#10` or `:10-20`. */
const LINES = /^(.+?)(?:#L?|:(?=\d+-\d))(\d+)(?:-L?(\d+))?/;
const FINAL_PUNCTUATION = /[.,;:!?)\]']{1,20}$/;
/** A file's extension, and the words that follow it without a space, as they do in Chinese and Japanese. */
const EXTENSION_AND_REST = /(\.\w+)[^\w./-].*$/;
/** Longer text is mostly pasted material, whose `@` signs are not the user's own. They write before or after it. */
const MAX_PROMPT_CHARS = 20_000;
const OWN_WORDS_CHARS = 1000;
/** How many different mentions in pasted material are looked up, to tell the user of those that name a file. */
const MAX_PASTED_MENTIONS = 50;

interface Mention {
  /** As the user wrote it. */
  label: string;
  tool: 'read' | 'list';
  args: { path: string; offset?: number; limit?: number };
}

function kindOf(places: Places, path: string): Mention['tool'] | undefined {
  return attempt(() => (statSync(locateAsMeant(places, path).path).isDirectory() ? 'list' : 'read'));
}

/** Tries the mention as typed, then as a path with lines, then without what may trail it in a sentence. */
function resolve(places: Places, written: string): Mention | undefined {
  const [label, file, from, to = from] = LINES.exec(written) ?? [];
  if (label && file && !kindOf(places, written) && kindOf(places, file) === 'read') {
    const [first, last] = [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))];
    return { label, tool: 'read', args: { path: file, offset: first, limit: last - first + 1 } };
  }
  for (const path of [written, written.replace(FINAL_PUNCTUATION, ''), written.replace(EXTENSION_AND_REST, '$1')]) {
    const tool = path && kindOf(places, path);
    // The offset asks for a long file's text rather than its outline.
    if (tool) return { label: path, tool, args: { path, ...(tool === 'read' && { offset: 1 }) } };
  }
  return undefined;
}

function mentionsIn(context: FeatureContext, { text }: UserMessage): Mention[] {
  const [own, pasted] = [new Set<string>(), new Set<string>()];
  for (const { 1: quoted, 2: bare = '', index } of text.matchAll(MENTION)) {
    const isOwn = text.length <= MAX_PROMPT_CHARS || Math.min(index, text.length - index) < OWN_WORDS_CHARS;
    if (isOwn || pasted.size < MAX_PASTED_MENTIONS) (isOwn ? own : pasted).add(quoted ?? bare);
  }
  const resolved = (all: Iterable<string>): Mention[] => [...all].flatMap((one) => resolve(context.places, one) ?? []);
  const paths = resolved([...pasted].filter((one) => !own.has(one))).map(({ label }) => label);
  if (paths.length > 0) context.notify(phrase('app.mentionInPaste', { paths: paths.join(', ') }), 'warning');
  return resolved(own);
}

/** The file passes the gate like any other read. */
async function attach(context: FeatureContext, scope: Scope, prompt: UserMessage, mention: Mention): Promise<void> {
  const { label, tool, args } = mention;
  const call = { type: 'call', id: `attachment-${label}`, name: tool, args } as const;
  const { ok = true, text, images, brief } = await runShown(scope, call);
  if (ok) scope.agent.inbox.add(attachment(`The user attached ${label}:\n${text}`, images), prompt);
  else context.notify(phrase('app.notAttached', { path: label, detail: brief ?? text }), 'warning');
}

export const attachments: FeatureModule = {
  create: (context) => ({
    async beforePrompts(scope, prompts) {
      if (scope.agent.parent) return;
      const mentions = prompts.flatMap((prompt) =>
        mentionsIn(context, prompt).map((mention) => [mention.label, { mention, prompt }] as const),
      );
      for (const { mention, prompt } of new Map(mentions).values()) await attach(context, scope, prompt, mention);
    },
  }),
};
