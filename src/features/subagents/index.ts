import type { FeatureModule } from '../../runtime/feature.ts';
import { phrase } from './phrases.ts';
import { agentTool } from './tool.ts';

export { runSubagent } from './subagent.ts';

export const subagents: FeatureModule = {
  create(context) {
    const tools = [agentTool(context)];
    return { tools: () => tools, warnings: ({ agent }) => (agent.parent ? [phrase('agent.asks')] : []) };
  },
};
