import type { Action, CallContext } from '../../core/tool.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';

export interface AgentArgs {
  task?: string;
  name?: string;
  read_only?: boolean;
  background?: boolean;
  isolated?: boolean;
  apply?: string;
}

export function agentTool(prepare: (args: AgentArgs, call: CallContext) => Promise<Action>): Tool {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  return defineTool<AgentArgs>({
    name: 'agent',
    description:
      'Hand a task to a sub-agent that sees none of this conversation. Names: explorer, reviewer. Read-only and isolated (own worktree) ones run in parallel.',
    lean: 'omitted',
    parameters: objectSchema({
      task: text,
      name: text,
      read_only: flag,
      background: flag,
      isolated: flag,
      apply: text,
    }),
    prepare,
  });
}
