import { isJsonObject, parseJson, textOf } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import { essence } from './essence.ts';
import type { Memory } from './files.ts';
import { memoryLine, searchMemories, withinBudget } from './recall.ts';
import { TYPES } from './scopes.ts';
import type { NewMemory } from './store.ts';

const MAX_PER_TURN = 3;
const MAX_MEMORY_CHARS = 500;
const KNOWN_CHARS = 2000;

const EXTRACT = `You keep notes for a coding agent. From the user's message, extract only lasting preferences and corrections that the user states in their own words and that will matter in later sessions. Leave out the task itself, anything quoted or pasted, secrets, and what is already saved. Most messages have none.
Answer with only a JSON array, usually []. Each item: {"text": one sentence in the user's language, "type": "user" | "feedback" | "project" | "reference", "scope": "project", or "global" if the user means all projects, "replaces": the name of a saved note that it repeats or corrects, if any}`;

function parseList(text: string): unknown[] {
  return (parseJson(text.slice(text.indexOf('['), text.lastIndexOf(']') + 1)) as unknown[] | undefined) ?? [];
}

/** The model sees the user's words and related memories, and never a reply or a tool's output. */
export async function extractMemories(
  model: Model,
  words: string,
  saved: Memory[],
  signal: AbortSignal,
): Promise<NewMemory[]> {
  const related = withinBudget([...new Set([...searchMemories(saved, words), ...saved])], KNOWN_CHARS);
  const text = `Saved notes, as (scope/name):\n${related.map(memoryLine).join('\n') || 'none'}\n\nThe user's message:\n${words}`;
  const reply = await model.reply(
    {
      system: EXTRACT,
      tools: [],
      messages: [{ role: 'user', text }],
      thinking: 'off',
      maxOutput: 1000,
      impatient: true,
    },
    signal,
  );
  return parseList(textOf(reply))
    .filter(isJsonObject)
    .flatMap(({ text, type, scope: named, replaces }): NewMemory[] => {
      if (typeof text !== 'string' || !text.trim() || text.length > MAX_MEMORY_CHARS) return [];
      const scope = named === 'global' ? 'global' : 'project';
      // Only a saved memory that applies wherever the new one would can make it redundant, or be replaced by it.
      const reaching = saved.filter((memory) => scope === 'project' || memory.scope === 'global');
      const gist = essence(text);
      if (reaching.some((memory) => essence(memory.text) === gist)) return [];
      // One sentence must not take the place of a page that a person wrote.
      const replaced = reaching.find(
        (memory) =>
          [memory.name, `${memory.scope}/${memory.name}`].includes(String(replaces)) &&
          memory.scope !== 'repo' &&
          memory.text.length <= MAX_MEMORY_CHARS &&
          !memory.text.includes('\n'),
      );
      return [{ text, type: TYPES.find((known) => known === type) ?? 'feedback', scope, replaces: replaced?.name }];
    })
    .slice(0, MAX_PER_TURN);
}
