import { diffText } from '../core/diff.ts';
import { CallError } from '../core/errors.ts';
import { type CallContext, defineTool, objectSchema, type Tool } from '../core/tool.ts';
import type { OutputPolicy } from '../host/spool.ts';
import { changeAction, rewrite, type Target } from './files/change.ts';
import { resultWith, seenBy } from './files/seen.ts';
import type { FileHost } from './host.ts';

interface WriteArgs {
  path: string;
  content: string;
}

const asContent = (_before: string, content: string): { content: string } => ({ content });

function refuseUnseen({ path, shown }: Target, text: string, call: CallContext, outputs: OutputPolicy): void {
  const seen = seenBy(call.agent.transcript);
  const known = seen.whole(path);
  if (text === '' || known === text) return;
  if (known === undefined)
    throw new CallError(
      'unread',
      `${shown} exists and you have not read all of it, or that result is gone, so it was not replaced. Read it again from offset=1 and wait for the result, or use edit.`,
    );
  const change = diffText(known, text);
  const refusal = `${shown} has changed since you read it, so it was not replaced.`;
  if (change.length > outputs.limit() / 2) throw new CallError('stale', `${refusal} Read it again.`);
  seen.showChange(path, text, resultWith(call.id, change, outputs.mask));
  throw new CallError('stale', `${refusal} Keep this change when you write it again:\n${change}`);
}

export function writeTool({ places, outputs }: FileHost): Tool {
  return defineTool<WriteArgs>({
    name: 'write',
    description: 'Create a file, or replace one that you have read.',
    lean: { description: 'Create or replace a file.', arguments: ['path', 'content'] },
    parameters: objectSchema({ path: { type: 'string' }, content: { type: 'string' } }, ['path', 'content']),
    prepare: (args, call) =>
      changeAction(places, args.path, asContent, (file, target) => {
        if (args.path.endsWith('/')) throw new Error(`${args.path} names a folder. Give the path of a file.`);
        const content = args.content.toWellFormed();
        if (file && !file.planned) refuseUnseen(target, file.text, call, outputs);
        const changed = rewrite(file, content, target.shown);

        function saved(): string {
          seenBy(call.agent.transcript).wrote(target.path, changed.text);
          return `${file ? 'Replaced' : 'Created'} ${target.shown}.`;
        }
        return { ...changed, saved };
      }),
  });
}
