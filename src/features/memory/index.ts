import { existsSync } from 'node:fs';
import { untilAborted } from '../../core/abort.ts';
import { phraseOf } from '../../core/errors.ts';
import { note } from '../../core/messages.ts';
import { defineTool, objectSchema } from '../../core/tool.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { MemoryArgs } from './actions.ts';
import { phrase } from './phrases.ts';
import { memoryFolder, SCOPES, TYPES } from './scopes.ts';

const HEADING = 'Memories from earlier sessions, which may be out of date. Scope repo outranks project, then global:';
const SHORTEST_LESSON_CHARS = 6;
/** A longer message is mostly pasted, and so not the user's own words. */
const LONGEST_LESSON_CHARS = 4000;
const FINISH_ON_EXIT_MS = 1500;

const load = (): Promise<typeof import('./actions.ts')> => import('./actions.ts');

function recalling(context: FeatureContext): Feature {
  const folders = SCOPES.map((scope) => memoryFolder(context.places, scope));
  const any = (): boolean => folders.some((folder) => existsSync(folder));
  context.rulebook.allowReading(folders.slice(1));
  const tool = defineTool<MemoryArgs>({
    name: 'memory',
    description: 'Notes for later sessions. Save lasting preferences and facts that the code does not show.',
    lean: 'omitted',
    parameters: objectSchema(
      {
        action: { type: 'string', enum: ['save', 'search', 'delete'] },
        text: { type: 'string', description: 'The note, the query, or the name to delete' },
        type: { type: 'string', enum: TYPES },
        scope: { type: 'string', enum: ['project', 'global'] },
      },
      ['action'],
    ),
    prepare: async (args, call) => (await load()).prepareMemoryCall(context, args, call),
  });
  /** A memory that cannot be read must not stop the work. */
  const warn = (error: unknown): undefined =>
    void context.notify(phrase('memory.unreadable', { detail: phraseOf(error) }), 'warning');

  let index: string | undefined;
  const readIndex = async (): Promise<undefined> => {
    index = any() ? await (await load()).indexSection(context).catch(warn) : undefined;
  };

  return {
    tools: () => [tool],
    // As a fact, MEMORY.md joins a new system prompt, and a later edit arrives as a message.
    prompt: readIndex,
    facts: (): Record<string, string> => (index ? { 'memory-index': index } : {}),
    async turnStart({ agent, turn }, prompts) {
      const { transcript } = agent;
      const request = prompts.flatMap((prompt) => (prompt.note ? [] : prompt.text)).join('\n');
      if (agent.parent || !request || !any()) return;
      if (transcript.messages.length > 0) await readIndex();
      const lines = (await (await load()).recallFor(context, request, turn.signal).catch(warn)) ?? [];
      if (String(lines) !== String(transcript.state('recalled') ?? '')) transcript.setState('recalled', lines);
      const notes = transcript.messages.flatMap((message) =>
        message.role === 'user' && message.note ? message.text : [],
      );
      const unknown = lines.filter((line) => !notes.some((text) => text.includes(line)));
      if (unknown.length > 0) agent.inbox.add(note('memory', [HEADING, ...unknown].join('\n')), prompts[0]);
    },
    status: () => folders.filter(existsSync).map((source) => ({ kind: phrase('memory.heading'), source })),
    carryOver({ transcript }) {
      const lines = transcript.state<string[]>('recalled');
      return lines?.length ? [HEADING, ...lines].join('\n') : undefined;
    },
    commands: () => [
      {
        name: 'memory',
        usage: 'list|add|search|delete',
        summary: phrase('help.memory'),
        whileBusy: true,
        complete: () => ['list', 'add', 'search', 'delete'],
        async run(argument) {
          const [, verb = '', quoted, bare = ''] = /^(\S*)\s*(?:"([^"]+)"|(.*))$/s.exec(argument) ?? [];
          context.emit({
            type: 'view',
            view: { type: 'text', text: await (await load()).manageMemory(context, verb || 'list', quoted ?? bare) },
          });
        },
      },
    ],
  };
}

/** After an interactive turn, learns from what the user typed, while the user goes on. */
function learning(context: FeatureContext): Feature {
  const stop = new AbortController();
  const heard: string[] = [];
  let background = Promise.resolve();
  context.subscribe((event) => event.type === 'user' && event.typed && heard.push(event.text));
  return {
    turnEnd({ agent }, { status }) {
      const typed = agent.parent ? [] : heard.splice(0);
      const words = typed
        .filter((text) => text.length <= LONGEST_LESSON_CHARS)
        .join('\n')
        .replace(/```.*?(```|$)/gs, '')
        .trim();
      if (
        !context.dialogs ||
        context.settings.memory?.auto === false ||
        status === 'error' ||
        words.length < SHORTEST_LESSON_CHARS
      )
        return;
      // The user did not ask for this request, so its failure is not reported.
      background = background.then(async () => (await load()).learnFrom(context, words, stop.signal)).catch(() => {});
    },
    async close() {
      const limit = setTimeout(() => stop.abort(), FINISH_ON_EXIT_MS);
      await untilAborted(background, stop.signal).catch(() => {});
      clearTimeout(limit);
    },
  };
}

export const memory: FeatureModule = {
  create: (context) => ({ ...recalling(context), ...learning(context) }),
  subcommands: [
    {
      name: 'memory',
      usage: 'list|add|search|delete',
      summary: phrase('help.memory'),
      flags: { scope: { type: 'string' }, type: { type: 'string' } },
      run: async (invocation) => (await import('./subcommand.ts')).run(invocation),
    },
  ],
};
