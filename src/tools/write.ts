import { diffText } from '../core/diff.ts';
import { CallError } from '../core/errors.ts';
import { defineTool, objectSchema, type Tool } from '../core/tool.ts';
import { changeAction, rewrite, type Target } from './files/change.ts';
import { type Seen, seenBy } from './files/seen.ts';
import type { FileHost } from './host.ts';

interface WriteArgs {
  path: string;
  content: string;
}

function refuseUnseen(seen: Seen, { path, shown }: Target, text: string, room: number): void {
  const known = seen.whole(path);
  if (text === '' || known === text) return;
  if (known === undefined)
    throw new CallError(
      'unread',
      `${shown} exists and you have not read all of it, so it was not replaced. Read it and wait for the result, or use edit.`,
    );
  const change = diffText(known, text);
  const refusal = `${shown} has changed since you read it, so it was not replaced.`;
  if (change.length > room) throw new CallError('stale', `${refusal} Read it again.`);
  seen.showAll(path, text);
  throw new CallError('stale', `${refusal} Keep this change when you write it again:\n${change}`);
}

export function writeTool({ places, outputs }: FileHost): Tool {
  return defineTool<WriteArgs>({
    name: 'write',
    description: 'Create a file, with its folders, or replace one that you have read.',
    lean: { description: 'Create or replace a file.', arguments: ['path', 'content'] },
    parameters: objectSchema({ path: { type: 'string' }, content: { type: 'string' } }, ['path', 'content']),
    prepare: (args, { agent }) =>
      changeAction(places, args.path, (file, target) => {
        if (args.path.endsWith('/')) throw new Error(`${args.path} names a folder. Give the path of a file.`);
        const seen = seenBy(agent.transcript);
        const content = args.content.toWellFormed();
        if (file && !file.planned) refuseUnseen(seen, target, file.text, outputs.limit() / 2);
        const changed = rewrite(file, content, target.shown);

        function saved(): string {
          seen.wrote(target.path, changed.text);
          return `${file ? 'Replaced' : 'Created'} ${target.shown}.`;
        }
        return { ...changed, saved };
      }),
  });
}
