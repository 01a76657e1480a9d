/** A sub-agent is the same loop with an empty conversation. It has its parent's hooks, gate and approver. */

import type { Agent } from '../../core/agent.ts';
import type { Emit } from '../../core/events.ts';
import type { Gate } from '../../core/gate.ts';
import type { Hooks } from '../../core/hooks.ts';
import type { Model } from '../../core/model.ts';
import { type Effect, mayChangeFiles } from '../../core/tool.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { Sandbox } from '../../host/shell-runner.ts';
import { catalogueOf } from '../../providers/catalogue.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { shortPath } from '../../runtime/extensions.ts';
import { modelChoice } from '../../runtime/model-choice.ts';
import { type Definition, namesTool } from './definitions.ts';
import { phrase } from './phrases.ts';

const PARENT_ONLY = ['agent', 'ask', 'plan', 'todo', 'memory'];
const WRITERS = ['edit', 'write'];
/** The tool through which MCP tools are called when there are many. */
const MCP_GATEWAY = 'mcp';
const SIZE_WORD = /^(haiku|sonnet|opus)(?:plan|\[1m\])?$/i;
const CLAUDE_MODEL = /^claude-.*(haiku|sonnet|opus)/i;
const CLAUDE_FOLDER = /[\\/]\.claude[\\/]agents[\\/]/i;
const ROLE =
  'You are a sub-agent. Do the task you are given. Only your last message is passed on, so make it a complete, concise answer with the paths that matter.';

export interface Assignment {
  task: string;
  definition?: Definition;
  readOnly?: boolean;
  /** It outlives the call that started it. */
  background?: boolean;
  /** It works in a copy of the project. */
  isolated?: boolean;
  /** Gets one line for each thing that the sub-agent does. */
  progress?(line: string): void;
}

function mayUse({ tools, withheld = [] }: Partial<Definition> = {}, name: string): boolean {
  if (PARENT_ONLY.includes(name) || namesTool(withheld, name)) return false;
  return !tools || namesTool(tools, name) || (name === MCP_GATEWAY && tools.some((one) => one.startsWith('mcp__')));
}

/**
 * Refuses the tools that the sub-agent may not use. A model can call a tool that it was not offered, directly or
 * through the MCP gateway.
 */
function toolLimits(definition: Definition | undefined): Hooks {
  function check(name: string): void {
    if (!mayUse(definition, name))
      throw new Error(`A sub-agent cannot use the ${name} tool. Do the work without it, or say so in your answer.`);
  }
  return {
    shapeCall(_scope, call) {
      check(call.name);
      return call;
    },
    vetCall(_scope, prepared) {
      if (prepared.call.name === MCP_GATEWAY)
        for (const effect of prepared.action.effects) if (effect.kind === 'opaque') check(effect.name);
      return prepared;
    },
  };
}

/** A gate that refuses whatever could change a file, and allows nothing that the parent's would not. */
function readOnlyGate(parent: Gate, sandbox: Sandbox): Gate {
  const forbidden = async (effect: Effect): Promise<boolean> =>
    effect.kind === 'command'
      ? effect.unsandboxed ||
        (effect.typedInto && effect.typedInto.confinement !== 'read-only') ||
        (await sandbox.problem('read-only')) !== undefined
      : mayChangeFiles(effect) || effect.kind === 'exclusive';
  return {
    grant: (rules, scope) => parent.grant(rules, scope),
    async decide(tool, effects) {
      const verdict = await parent.decide(tool, effects);
      if (verdict.decision === 'deny') return verdict;
      if ((await Promise.all(effects.map(forbidden))).includes(true))
        return { decision: 'deny', reason: phrase('agent.readOnly') };
      return { ...verdict, confinement: 'read-only' };
    },
  };
}

/**
 * The model that a definition asks for. Claude Code's `haiku`, `sonnet` and `opus` mean the nearest model of the
 * current provider.
 */
async function chooseModel(
  context: FeatureContext,
  { model: written = 'inherit', source = '' }: Partial<Definition> = {},
): Promise<'main' | 'fast' | Model> {
  const { provider = '', id = '' } = context.connected?.main.info ?? {};
  // In a file of Claude Code's, a model's id is Anthropic's. With another provider only its size counts.
  const isForeign = CLAUDE_FOLDER.test(source) && provider !== 'anthropic' && !catalogueOf(provider).has(written);
  const [, size] = SIZE_WORD.exec(written) ?? (isForeign ? CLAUDE_MODEL.exec(written) : null) ?? [];
  const word = (size ?? written).toLowerCase();
  if (written === id || ['inherit', 'main', 'default'].includes(word)) return 'main';
  if (word === 'fast' || word === 'haiku') return 'fast';
  if (word !== 'sonnet' && word !== 'opus') return (await context.models.open(modelChoice(context, written))).main;
  const model = [...catalogueOf(provider).keys()]
    .filter((one) => one.includes(word))
    .sort()
    .at(-1);
  return !model || id.includes(word) ? 'main' : (await context.models.open({ provider, model })).main;
}

/**
 * Reports the tool names that match no tool, since a misspelling would silently take a tool away or leave it available.
 * MCP tools are not checked, because their server may still be starting.
 */
function mentionUnknownTools({ places, unused }: FeatureContext, offered: string[], definition?: Definition): void {
  const { source, tools = [], withheld = [] } = definition ?? {};
  const unknown = [...tools, ...withheld].filter(
    (name) => !name.startsWith('mcp__') && !offered.some((tool) => namesTool([name], tool)),
  );
  if (source && unknown.length > 0)
    unused.mention(phrase('agent.unknownTools', { path: shortPath(places, source), tools: unknown.join(', ') }));
}

export async function makeSubagent(
  context: FeatureContext,
  parent: Agent,
  { definition, readOnly, background, isolated }: Assignment,
  { name, transcript, listen }: { name: string; transcript: Transcript; listen: Emit },
): Promise<Agent> {
  const { system = '', tools = [] } = parent.transcript.prefix ?? {};
  mentionUnknownTools(context, [...PARENT_ONLY, ...tools.map((tool) => tool.name)], definition);
  const role = [ROLE, readOnly && 'You may only read.', isolated && 'You work in your own copy of the project.'];
  transcript.setPrefix({
    system: [system, role.filter(Boolean).join(' '), definition?.prompt].filter(Boolean).join('\n\n'),
    tools: tools.filter((tool) => mayUse(definition, tool.name) && !(readOnly && WRITERS.includes(tool.name))),
  });
  const { id } = transcript;
  const hooks = [...parent.hooks, toolLimits(definition)];
  const gate = readOnly ? readOnlyGate(parent.gate, context.sandbox) : parent.gate;
  const agent = parent.spawn({ id, name, background, transcript: () => transcript, hooks: () => hooks, gate }, listen);
  agent.setModel(context.modelFor('subagent', await chooseModel(context, definition), id));
  return agent;
}
