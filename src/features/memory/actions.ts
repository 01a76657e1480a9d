/** What the `memory` tool, `/memory`, `weft memory` and the background extraction all do to memories. */

import { WeftError } from '../../core/errors.ts';
import type { Action, CallContext } from '../../core/tool.ts';
import type { Phrase } from '../../i18n/index.ts';
import { translate } from '../../i18n/index.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { MASK } from '../secrets/index.ts';
import { extractMemories } from './extraction.ts';
import type { Memory, MemoryHost } from './files.ts';
import { loadIndexNotes } from './index-file.ts';
import { phrase } from './phrases.ts';
import { memoryLine, recall, searchMemories, withinBudget } from './recall.ts';
import { deleteMemory, findMemory, loadMemories, type NewMemory, saveMemory } from './store.ts';

export interface MemoryArgs extends Partial<Pick<NewMemory, 'text' | 'type'>> {
  action: 'save' | 'search' | 'delete';
  scope?: 'project' | 'global';
}

const MAX_RESULTS = 20;
const warnings = new WeakMap<FeatureContext, Set<string>>();

/** The files are read for every request, but each fault is named once. */
function hostOf(context: FeatureContext): MemoryHost {
  const given = warnings.get(context) ?? new Set();
  warnings.set(context, given);
  return {
    places: context.places,
    isHidden: (path) => context.isHidden(path),
    warn(message) {
      const text = translate(message, 'en');
      if (!given.has(text)) context.notify(message, 'warning');
      given.add(text);
    },
  };
}

async function loadMasked(context: FeatureContext): Promise<Memory[]> {
  const memories = await loadMemories(hostOf(context));
  for (const memory of memories) memory.text = context.mask(memory.text);
  return memories;
}

/** How many characters `MEMORY.md` may take in a request. The memories recalled for a prompt may take as many again. */
function budget(context: FeatureContext): number {
  return Math.min(4000, Math.floor(context.agent.model.info.window / 8));
}

function holdsSecret(context: FeatureContext, text: string): boolean {
  return context.mask(text).search(MASK) >= 0;
}

async function save(
  context: FeatureContext,
  memory: NewMemory,
): Promise<{ memory: Memory; report: Phrase; changed: boolean }> {
  if (holdsSecret(context, memory.text)) throw new WeftError(phrase('memory.secret'), 'usage');
  const saved = await saveMemory(hostOf(context), memory);
  const { name, scope, text } = saved.memory;
  return { ...saved, report: phrase('memory.saved', { name, scope, text }) };
}

async function forget(context: FeatureContext, memory: Memory): Promise<Phrase> {
  await deleteMemory(hostOf(context), memory);
  return phrase('memory.deleted', { name: memory.name, text: memory.text });
}

export async function indexSection(context: FeatureContext): Promise<string | undefined> {
  const [host, limit] = [hostOf(context), budget(context)];
  const notes = context.mask(await loadIndexNotes(host));
  if (notes.length > limit) host.warn(phrase('memory.indexCut', { limit }));
  return notes ? `From MEMORY.md (earlier lines win):\n${notes.slice(0, limit).toWellFormed()}` : undefined;
}

/** A line for each memory that bears on a request. */
export async function recallFor(context: FeatureContext, request: string, signal: AbortSignal): Promise<string[]> {
  const model = context.modelFor('memory', 'fast');
  return (await recall(await loadMasked(context), context.mask(request), budget(context), model, signal)).map(
    memoryLine,
  );
}

export async function learnFrom(context: FeatureContext, words: string, signal: AbortSignal): Promise<void> {
  const saved = await loadMasked(context);
  for (const memory of await extractMemories(context.modelFor('memory', 'fast'), context.mask(words), saved, signal)) {
    if (holdsSecret(context, memory.text)) continue;
    const { changed, report } = await save(context, memory);
    if (changed) context.notify(report);
  }
}

export async function prepareMemoryCall(
  context: FeatureContext,
  args: MemoryArgs,
  { agent }: CallContext,
): Promise<Action> {
  const { action, text = '', type, scope = 'project' } = args;
  const host = hostOf(context);
  if (action === 'search') {
    const run = async (): Promise<{ text: string }> => {
      const all = await loadMemories(host);
      const found = (text ? searchMemories(all, text) : all).slice(0, MAX_RESULTS);
      return { text: withinBudget(found, context.outputs.limit()).map(memoryLine).join('\n') || 'No memory matches.' };
    };
    return { effects: [], subject: text, run };
  }
  if (agent.parent) throw new Error('A sub-agent cannot change memories. Put it in your answer instead.');

  const toDelete = action === 'delete' ? await findMemory(host, text) : undefined;
  const effects: Action['effects'] = [{ kind: 'exclusive' }];
  if ((toDelete?.scope ?? scope) === 'global')
    effects.push({ kind: 'consent', reason: phrase('memory.reachesOthers') });
  if (toDelete?.scope === 'repo') effects.push({ kind: 'write', path: toDelete.path, named: toDelete.path });
  return {
    effects,
    subject: `${action} ${toDelete?.name ?? text}`,
    preview: () => ({ type: 'text', text: toDelete?.text ?? text }),
    async run() {
      if (toDelete) {
        context.notify(await forget(context, toDelete));
        return { text: 'Deleted.' };
      }
      const { report, memory } = await save(context, { text, type, scope });
      context.notify(report);
      return { text: `Saved as ${memory.name}.` };
    },
  };
}

/** `list`, `add`, `search` or `delete`, for a person. Resolves with the text to show. */
export async function manageMemory(
  context: FeatureContext,
  verb: string,
  text: string,
  { scope, type }: Partial<Pick<NewMemory, 'scope' | 'type'>> = {},
): Promise<string> {
  const host = hostOf(context);
  if (verb === 'list' || (verb === 'search' && text)) {
    const all = (await loadMemories(host, scope)).filter((memory) => !type || memory.type === type);
    const shown = verb === 'list' ? all : searchMemories(all, text).slice(0, MAX_RESULTS);
    const rows = shown.map(
      ({ name, scope, type, text }) => `${name} (${scope}, ${type})\n${text.replace(/^/gm, '  ')}`,
    );
    return context.mask(rows.join('\n')) || context.t(phrase('memory.none'));
  }
  if (!text || (verb !== 'add' && verb !== 'delete')) throw new WeftError(phrase('memory.usage'), 'usage');
  const report =
    verb === 'add'
      ? (await save(context, { text, scope: scope ?? 'project', type })).report
      : await forget(context, await findMemory(host, text, scope));
  return context.t(report);
}
