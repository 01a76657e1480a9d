import { openSession, pickSession, sessionNamed } from '../../features/sessions/index.ts';
import type { App } from '../../runtime/app.ts';
import type { Invocation } from '../../runtime/subcommand.ts';

const ASCII_WORD = /^[!-~]+$/;

/** Applies `-c` or `-r`, and returns the words that remain as the task. Call it after `app.start`. */
export async function applyResumeFlags(app: App, { has, words, afterResume }: Invocation): Promise<string[]> {
  if (!has('continue') && !has('resume')) return words;

  // The word after `-r` means a session if it is a session's name or looks like an id, so that a mistyped id is an
  // error. Any other text is the task.
  const meansSession =
    afterResume && (ASCII_WORD.test(afterResume) || sessionNamed(app.places.projectData, afterResume));
  const id = meansSession ? afterResume : undefined;
  await (id || !has('resume') ? openSession(app, id) : pickSession(app));
  return id ? words.toSpliced(words.indexOf(id), 1) : words;
}
