import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { FeatureModule } from '../../runtime/feature.ts';
import { afterSessionChange } from '../../runtime/session-change.ts';
import { phrase } from './phrases.ts';

export interface TodoItem {
  text: string;
  status: 'pending' | 'in_progress' | 'completed';
}

declare module '../../core/events.ts' {
  interface FeatureEvents {
    todos: { items: TodoItem[] };
  }
}

const STATE_KEY = 'todos';
const MAX_ITEMS = 100;
const SPELLINGS: [TodoItem['status'], RegExp][] = [
  ['pending', /^(pending|todo|open|new|notstarted|waiting|blocked|)$/],
  ['in_progress', /^(inprogress|doing|active|started|current|running|working|wip)$/],
  ['completed', /^(completed?|done|finished|closed)$/],
];

function statusOf(written = ''): TodoItem['status'] | undefined {
  const word = written.toLowerCase().replace(/[\s_-]/g, '');
  if (/^(cancell?ed|skipped)$/.test(word)) return undefined;
  const known = SPELLINGS.find(([, spelling]) => spelling.test(word));
  if (!known) throw new Error(`Unknown status "${written}". Use pending, in_progress or completed.`);
  return known[0];
}

function todosOf(transcript: Transcript): TodoItem[] {
  return transcript.state<TodoItem[]>(STATE_KEY) ?? [];
}

/** The list for the model, while any of it is open. */
function describeTodos(transcript: Transcript): string | undefined {
  const items = todosOf(transcript);
  if (items.every(({ status }) => status === 'completed')) return undefined;
  return `Todo list:\n${items.map(({ text, status }) => `- [${status}] ${text}`).join('\n')}`;
}

const todoTool: Tool = defineTool<{ items: { text: string; status?: string }[] }>({
  name: 'todo',
  description: 'Replace the task list that the user sees. For long work; keep it current.',
  lean: 'omitted',
  parameters: objectSchema(
    {
      items: {
        type: 'array',
        items: objectSchema(
          { text: { type: 'string' }, status: { type: 'string', description: 'pending, in_progress or completed' } },
          ['text'],
        ),
      },
    },
    ['items'],
  ),
  prepare(args, { agent }) {
    if (args.items.length > MAX_ITEMS) throw new Error(`A list holds at most ${MAX_ITEMS} items. Group them.`);
    const items = args.items.flatMap(({ text, status: written }) => {
      const status = statusOf(written);
      return status ? [{ text, status }] : [];
    });
    const tally = `${items.filter(({ status }) => status === 'completed').length}/${items.length}`;
    return {
      effects: [],
      subject: [tally, items.find(({ status }) => status === 'in_progress')?.text].filter(Boolean).join(' '),
      run() {
        agent.transcript.setState(STATE_KEY, items);
        agent.emit({ type: 'todos', items: todosOf(agent.transcript) });
        return { text: `Saved; ${tally} completed.`, brief: phrase('todo.saved'), uneventful: true };
      },
    };
  },
});

export const todo: FeatureModule = {
  create: (context) => ({
    tools: () => [todoTool],
    start: () => afterSessionChange(context, () => context.emit({ type: 'todos', items: todosOf(context.session) })),
    carryOver: ({ transcript }) => describeTodos(transcript),
  }),
};
