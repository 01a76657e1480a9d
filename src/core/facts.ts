import type { Agent } from './agent.ts';
import { type Message, note, type UserMessage } from './messages.ts';

export function currentFacts(agent: Agent): [topic: string, text: string][] {
  return agent.hooksWith('facts').flatMap((hooks) => Object.entries(hooks.facts(agent)));
}

/** Notes for the facts that neither `messages` nor the system prompt state correctly. */
export function missingFacts(agent: Agent, messages: readonly Message[]): UserMessage[] {
  return currentFacts(agent).flatMap(([topic, text]) => {
    const fresh = note(topic, text);
    const told = messages.findLast(
      (message): message is UserMessage => message.role === 'user' && message.note === topic,
    );
    const known = told ? told.text === fresh.text : agent.transcript.prefix?.system.includes(text);
    return known ? [] : [fresh];
  });
}
