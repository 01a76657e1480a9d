import { countLines, sharedEnds } from '../core/diff.ts';
import { CallError, messageOf } from '../core/errors.ts';
import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import { UTF8 } from '../host/text.ts';
import { changeAction, differs, type Outcome, rewrite, splice, type TextFile, withOutcome } from './files/change.ts';
import { fromOldMac, planEdit } from './files/match.ts';
import { missingFile } from './files/missing.ts';
import { seenBy } from './files/seen.ts';
import type { FileHost } from './host.ts';

interface Edit {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

interface EditArgs extends Partial<Edit> {
  path: string;
  edits?: Edit[];
}

interface Applied extends Omit<Outcome, 'saved'> {
  /** Such as `at line 3`. */
  where: string;
  /** What had to be ignored to find the place, if anything. */
  looseness: string;
}

const MAX_EDITS = 200;
const EDIT_ARGUMENTS = {
  old_string: { type: 'string' },
  new_string: { type: 'string' },
  replace_all: { type: 'boolean' },
};

/** Some models fill in every argument, so an empty `old_string` beside a list is no edit. */
function editsOf({ old_string, new_string, replace_all, edits = [] }: EditArgs): Edit[] {
  if (edits.length > MAX_EDITS)
    throw new CallError('invalid', `One call takes at most ${MAX_EDITS} edits. Send several.`);
  if (edits.length > 0 && !old_string) return edits;
  if (old_string === undefined || new_string === undefined)
    throw new CallError(
      'invalid',
      'Invalid arguments for edit. Give old_string and new_string, or a list of them as edits.',
    );
  return [{ old_string, new_string, replace_all }, ...edits];
}

/** The edit that replaces the lines from the first difference to the last. */
function asOneEdit(before: string, after: string): Pick<Edit, 'old_string' | 'new_string'> {
  const [head, tail] = sharedEnds(before, after);
  const start = before.slice(0, head).lastIndexOf('\n') + 1;
  const lineEnd = before.indexOf('\n', before.length - tail);
  const rest = lineEnd < 0 ? 0 : before.length - lineEnd;
  return { old_string: before.slice(start, before.length - rest), new_string: after.slice(start, after.length - rest) };
}

function applyOne(file: TextFile, edit: Edit, shown: string): Applied {
  const { replacements, ignored } = planEdit(file.text, edit.old_string, edit.new_string, edit.replace_all ?? false);
  const where =
    replacements.length > 1
      ? `in ${replacements.length} places`
      : `at line ${countLines(fromOldMac(file.text), replacements[0]?.start) + 1}`;
  const kept = ignored === 'indentation or trailing space' ? "; the file's indentation was kept" : '';
  return {
    ...splice(file, replacements, shown),
    where,
    looseness: ignored ? ` The match was loose, ignoring ${ignored}${kept}.` : '',
  };
}

/** Each edit works on the result of those before it. Every edit that fails is named, so that one more call is enough. */
function applyAll(original: TextFile, edits: Edit[], shown: string): Applied {
  const [only] = edits;
  if (only && edits.length === 1) return applyOne(original, only, shown);
  let [file, kept] = [original, original.bytes.length];
  const [places, loosenesses, failures] = [[] as string[], new Set<string>(), [] as string[]];
  for (const [index, edit] of edits.entries()) {
    try {
      const applied = applyOne(file, edit, shown);
      [file, kept] = [withOutcome(file, applied), Math.min(kept, applied.kept)];
      places.push(applied.where);
      loosenesses.add(applied.looseness);
    } catch (error) {
      failures.push(`Edit ${index + 1} of ${edits.length}: ${messageOf(error)}`);
    }
  }
  if (failures.length > 0)
    throw new CallError(
      'noMatch',
      `None of the edits was made to ${shown}. Send them all again.\n${failures.join('\n')}`,
    );
  return {
    text: file.text,
    kept,
    bytes: file.bytes.subarray(kept),
    where: places.join(', '),
    looseness: [...loosenesses].join(''),
  };
}

/** Edits a notebook by the text that `read` shows of it. Text that is in no cell, such as metadata, is edited as JSON. */
async function notebookEditor(): Promise<typeof applyAll> {
  const { cellsOf, editableText, withEditedCells } = await import('./documents/notebook.ts');
  return (file, edits, shown) => {
    const cells = cellsOf(file.text);
    const text = cells && editableText(cells);
    if (!cells || !text) return applyAll(file, edits, shown);
    if (edits.every(({ old_string }) => !text.includes(old_string) && file.text.includes(old_string))) {
      const applied = applyAll(file, edits, shown);
      if (cellsOf(applied.text)) return applied;
    }
    const { text: edited, looseness } = applyAll({ text, bytes: Buffer.from(text), codec: UTF8 }, edits, shown);
    const json = withEditedCells(file.text, cells, edited);
    return { ...rewrite(file, json, shown), where: 'in its cells; their outputs are from before', looseness };
  };
}

export function editTool({ places }: FileHost): Tool {
  return defineTool<EditArgs>({
    name: 'edit',
    description: 'Replace old_string, which must match once unless replace_all. edits: several, in order, all or none.',
    lean: {
      description: 'Replace the one exact match of old_string.',
      arguments: ['path', 'old_string', 'new_string'],
    },
    parameters: objectSchema(
      {
        path: { type: 'string' },
        ...EDIT_ARGUMENTS,
        edits: { type: 'array', items: objectSchema(EDIT_ARGUMENTS, ['old_string', 'new_string']) },
      },
      ['path'],
    ),
    async prepare(args, { agent }) {
      const edits = editsOf(args);
      const apply = args.path.toLowerCase().endsWith('.ipynb') ? await notebookEditor() : applyAll;
      return changeAction(places, args.path, asOneEdit, (file, { path, shown }) => {
        if (!file) throw missingFile(path, shown);
        const { where, looseness, ...changed } = apply(file, edits, shown);
        if (!differs(file, changed)) throw new Error(`${shown} already has that text.`);
        const before = file.text;
        function saved(): string {
          seenBy(agent.transcript).edited(path, before, changed.text);
          return `Edited ${shown} ${where}.${looseness}`;
        }
        return { ...changed, saved };
      });
    },
  });
}
