import { openSession, pickSession, sessionNamed } from '../../features/sessions/index.ts';
import type { App } from '../../runtime/app.ts';
import type { Invocation } from '../../runtime/subcommand.ts';

/** Applies `-c` or `-r`, and returns the words that remain as the task. Call it after `app.start`. */
export async function applyResumeFlags(app: App, { has, words, afterResume }: Invocation): Promise<string[]> {
  if (!has('continue') && !has('resume')) return words;

  // A mistyped id must be an error and not a task, so only what is no name and looks like no id is the task.
  const id =
    afterResume && (/^[!-~]+$/.test(afterResume) || sessionNamed(app.places.projectData, afterResume)) && afterResume;
  await (id || !has('resume') ? openSession(app, id || undefined) : pickSession(app));
  return id ? words.toSpliced(words.indexOf(id), 1) : words;
}
