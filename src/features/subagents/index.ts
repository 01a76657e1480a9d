/** The `agent` tool and `/agents`. */

import type { Scope } from '../../core/agent.ts';
import type { TurnResult } from '../../core/events.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { isLean } from '../../runtime/prompt.ts';
import type { Definition } from './definitions.ts';
import { phrase } from './phrases.ts';
import type { Team } from './team.ts';
import { agentTool } from './tool.ts';

export { namesOfSubagent } from './names.ts';

interface SubagentsFeature extends Feature {
  /** Gives a task to a fresh sub-agent that may only read: the one of that name, or else a plain one. */
  consult(scope: Scope, task: string, name?: string): Promise<TurnResult>;
}

function createSubagents(context: FeatureContext): SubagentsFeature {
  let team: Team | undefined;
  let found: Promise<Definition[]> | undefined;
  async function openTeam(): Promise<Team> {
    const { Team } = await import('./team.ts');
    team ??= new Team(context);
    return team;
  }
  const folders = (): string[] => extensionFolders(context, 'agents');
  function definitions(): Promise<Definition[]> {
    found ??= import('./definitions.ts').then(({ loadDefinitions }) => loadDefinitions(context, folders()));
    return found;
  }
  const usersOwn = async (): Promise<Definition[]> =>
    folders().length > 0 ? (await definitions()).filter(({ source }) => source) : [];
  const tools = [
    agentTool(async (args, call) =>
      (await import('./delegate.ts')).prepareDelegation(context, await openTeam(), await definitions(), args, call),
    ),
  ];

  return {
    tools: () => tools,
    async prompt() {
      const lines = isLean(context)
        ? []
        : (await usersOwn()).map(({ name, description }) => `- ${name}: ${description}`);
      return lines.length > 0 ? ['Named sub-agents, for the agent tool:', ...lines].join('\n') : undefined;
    },
    status: async () => (await usersOwn()).map(({ name, source }) => ({ kind: phrase('agent.kind'), name, source })),
    reload() {
      found = undefined;
    },
    async consult(scope, task, name) {
      const definition = name ? (await definitions()).find((one) => one.name.toLowerCase() === name) : undefined;
      return (await openTeam()).start(scope, { task, definition, readOnly: true }).result;
    },
    // Only the terminal can show and stop a sub-agent between turns, so elsewhere the turn waits for the answer.
    async beforeFinish({ agent, turn }) {
      if (agent.parent || context.terminal || agent.inbox.wakes) return false;
      while (team?.running.length && !agent.inbox.wakes) await team.anyEnded(turn.signal);
      return agent.inbox.wakes;
    },
    turnEnd: ({ agent }) => (agent.parent || context.terminal ? undefined : team?.stopAll()),
    carryOver(agent) {
      const running = agent.parent ? [] : (team?.running ?? []);
      const lines = running.map(({ summary: { number, task } }) => `${number}: ${task.slice(0, 200)}`);
      return lines.length > 0 ? `Sub-agents still at work, whose answers will arrive:\n${lines.join('\n')}` : undefined;
    },
    commands: () => [
      {
        name: 'agents',
        usage: '[N | steer N TEXT | stop N]',
        summary: phrase('agent.summary'),
        whileBusy: true,
        givesWay: true,
        run: async (argument) =>
          (await import('./command.ts')).agentsCommand(context, await openTeam(), await definitions(), argument),
      },
    ],
    close: () => team?.close(),
  };
}

export const subagents: FeatureModule<SubagentsFeature> = { create: createSubagents };
