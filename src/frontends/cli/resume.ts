import { openSession, pickSession } from '../../features/sessions/index.ts';
import type { App } from '../../runtime/app.ts';
import type { Invocation } from '../../runtime/subcommand.ts';

/** Applies `-c` or `-r`, and returns the words that remain as the task. Call it after `app.start`. */
export async function applyResumeFlags(app: App, { has, words, afterResume }: Invocation): Promise<string[]> {
  if (!has('continue') && !has('resume')) return words;

  // A mistyped id must be an error and not a task, so only what no id looks like counts as the task.
  const id = afterResume?.match(/^[!-~]+$/)?.[0];
  await (id || !has('resume') ? openSession(app, id) : pickSession(app));
  return id ? words.toSpliced(words.indexOf(id), 1) : words;
}
