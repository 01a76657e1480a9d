/** `/agents`: lists the sub-agents, and reads, steers or stops one. */

import { attempt, WeftError } from '../../core/errors.ts';
import { callsOf, type Message, textOf } from '../../core/messages.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { LogReader } from '../../session/reader.ts';
import type { Definition } from './definitions.ts';
import { phrase } from './phrases.ts';
import { firstLine, rowOf } from './rows.ts';
import type { Member, Team } from './team.ts';

const LINE_CHARS = 160;

/** All that was said, with one line for each call and each result. */
function linesOf(message: Message): string[] {
  if (message.role === 'tool') return [`    ${firstLine(message.output, LINE_CHARS)}`];
  if (message.role === 'user') return message.note ? [] : [`> ${message.text}`];
  const calls = callsOf(message).map(({ name, args }) => `· ${name} ${firstLine(JSON.stringify(args), LINE_CHARS)}`);
  return [textOf(message).trim(), ...calls].filter(Boolean);
}

function read(context: FeatureContext, member: Member): void {
  const stored = (): Message[] => attempt(() => LogReader.read(member.path, (log) => [...log.history()])) ?? [];
  const messages = member.active?.conversation.messages ?? stored();
  context.show([rowOf(member, context.t), ...messages.flatMap(linesOf)].join('\n'));
}

function list(context: FeatureContext, team: Team, definitions: Definition[]): void {
  const { t } = context;
  const rows = team.members.map((member) => rowOf(member, t));
  const names = definitions.map(({ name }) => name).join(', ');
  const lines = rows.length > 0 ? [...rows, t(phrase('agent.hint'))] : [t(phrase('agent.none'))];
  context.show([...lines, t(phrase('agent.named', { names }))].join('\n'));
  team.showAll();
}

export async function agentsCommand(
  context: FeatureContext,
  team: Team,
  definitions: Definition[],
  argument: string,
): Promise<void> {
  // The verb is optional: `2` reads that sub-agent, `2 stop` stops it, and `2 TEXT` steers it.
  const [, verb, which = '', text = ''] = /^(?:(read|steer|stop)(?:\s+|$))?(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
  if (!verb && (!which || which === 'list')) return list(context, team, definitions);
  if (verb === 'stop' && which === 'all') return team.stopAll();
  const member =
    team.members.findLast(
      ({ summary }) => String(summary.number) === which.normalize('NFKC') || summary.name === which,
    ) ?? (!which && team.running.length === 1 ? team.running[0] : undefined);
  if (!member || (verb === 'steer' && !text)) throw new WeftError(phrase('agent.hint'), 'usage');
  if (verb === 'read' || (!verb && !text)) return read(context, member);
  const { active, summary } = member;
  if (!active) throw new WeftError(phrase('agent.alreadyEnded', { number: summary.number }), 'usage');
  if (verb === 'stop' || (!verb && text === 'stop')) return active.stop.abort();
  team.steer(active, text);
  context.notify(phrase('agent.steered', { number: summary.number }));
}
