import { createQueue } from '../../core/abort.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import { translate } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { runSubagent } from './subagent.ts';

/** More at once would run into rate limits, and overshoot a budget by as many requests. */
const MAX_PARALLEL = 8;

export function agentTool(host: FeatureContext): Tool {
  const lanes: ReturnType<typeof createQueue>[] = [];
  let started = 0;
  return defineTool<{ task: string; read_only?: boolean }>({
    name: 'agent',
    description:
      'Hand a broad search or a self-contained task to a sub-agent, and get only its answer. It sees none of this conversation. Read-only ones run in parallel.',
    lean: 'omitted',
    parameters: objectSchema({ task: { type: 'string', minLength: 1 }, read_only: { type: 'boolean' } }, ['task']),
    prepare: ({ task, read_only: readOnly = false }, context) => ({
      effects: readOnly ? [] : [{ kind: 'exclusive' }],
      subject: task,
      async run() {
        const index = started++ % MAX_PARALLEL;
        lanes[index] ??= createQueue();
        const assignment = { task, readOnly, progress: context.progress };
        const { text, error } = await lanes[index](() => runSubagent(host, context, assignment));
        context.turn.signal.throwIfAborted();
        if (!error) return { text: text || 'The sub-agent ended without an answer.' };
        const stopped = `The sub-agent did not finish: ${translate(error, 'en')}`;
        return { ok: false, text: [stopped, text].filter(Boolean).join('\nIts last words: '), brief: error };
      },
    }),
  });
}
