import { countLines } from '../core/diff.ts';
import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import { changeAction, differs, splice } from './files/change.ts';
import { fromOldMac, planEdit } from './files/match.ts';
import { missingFile } from './files/missing.ts';
import { seenBy } from './files/seen.ts';
import type { FileHost } from './host.ts';

interface EditArgs {
  path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export function editTool({ places }: FileHost): Tool {
  return defineTool<EditArgs>({
    name: 'edit',
    description: 'Replace text in a file. old_string must match exactly one place unless replace_all is set.',
    lean: {
      description: 'Replace the one exact match of old_string.',
      arguments: ['path', 'old_string', 'new_string'],
    },
    parameters: objectSchema(
      {
        path: { type: 'string' },
        old_string: { type: 'string' },
        new_string: { type: 'string' },
        replace_all: { type: 'boolean' },
      },
      ['path', 'old_string', 'new_string'],
    ),
    prepare: (args, { agent }) =>
      changeAction(places, args.path, (file, { path, shown }) => {
        if (!file) throw missingFile(path, shown);
        const { replacements, ignored } = planEdit(
          file.text,
          args.old_string,
          args.new_string,
          args.replace_all ?? false,
        );
        const changed = splice(file, replacements, shown);
        if (!differs(file, changed)) throw new Error(`${shown} already has that text.`);
        const before = file.text;

        function saved(): string {
          seenBy(agent.transcript).edited(path, before, changed.text);
          const where =
            replacements.length > 1
              ? `in ${replacements.length} places`
              : `at line ${countLines(fromOldMac(before), replacements[0]?.start) + 1}`;
          const kept = ignored === 'indentation or trailing space' ? "; the file's indentation was kept" : '';
          return `Edited ${shown} ${where}.${ignored ? ` The match was loose, ignoring ${ignored}${kept}.` : ''}`;
        }
        return { ...changed, saved };
      }),
  });
}
