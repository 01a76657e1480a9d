/** Sub-agents' conversations, stored as sessions in a folder named after the session that started them. */

import type { FeatureContext } from '../../runtime/context.ts';
import { LogReader } from '../../session/reader.ts';
import { Session } from '../../session/session.ts';
import { storedSessions, subagentData } from '../../session/store.ts';

const STATE_KEY = 'subagent';

/** What `/agents` says of a sub-agent. */
export interface Summary {
  /** Counts from 1 in each conversation. */
  number: number;
  name: string;
  task: string;
  state: 'queued' | 'working' | 'done' | 'failed' | 'stopped';
  steps: number;
  /** US dollars; absent once any request had no price. */
  cost?: number;
}

export function newConversation({ places, session, mask }: FeatureContext): Session {
  const projectData = subagentData(places.projectData, session.id);
  // If the parent's session is not stored, nobody could find this conversation again, so it is not stored either.
  return new Session({ ...places, projectData }, mask, { unsaved: session.unsaved || !session.started });
}

export function saveSummary(conversation: Session, summary: Summary): void {
  conversation.setState(STATE_KEY, { ...summary, task: summary.task.slice(0, 200) });
}

/**
 * The sub-agents of this conversation's earlier runs. One that was still at work when weft exited counts as stopped.
 */
export function storedSubagents({ places, session }: FeatureContext): { summary: Summary; path: string }[] {
  return [...storedSessions(subagentData(places.projectData, session.id))].flatMap(({ path }) => {
    const summary = LogReader.read(path, (log) => log.project().state.get(STATE_KEY) as Summary | undefined);
    const ended = summary?.state === 'done' || summary?.state === 'failed';
    return summary ? { summary: ended ? summary : { ...summary, state: 'stopped' as const }, path } : [];
  });
}
