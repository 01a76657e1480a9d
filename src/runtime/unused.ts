/** What weft has found among the user's files and does not use. `/status` lists all of it. */

import { join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { fingerprint } from '../host/fingerprint.ts';
import { readRecord, replacePrivateFile } from '../host/records.ts';
import type { Phrase } from '../i18n/index.ts';
import { translate } from '../i18n/index.ts';
import type { FeatureContext } from './context.ts';

const MAX_REMEMBERED = 500;

export class Unused {
  readonly #context: Pick<FeatureContext, 'places' | 'notify'>;
  /** By their English text. */
  readonly #messages = new Map<string, Phrase>();

  constructor(context: Pick<FeatureContext, 'places' | 'notify'>) {
    this.#context = context;
  }

  get all(): Phrase[] {
    return [...this.#messages.values()];
  }

  has(message: Phrase): boolean {
    return this.#messages.has(translate(message, 'en'));
  }

  /** For a fault that the user should mend. It is a warning in every session. */
  warn(message: Phrase): void {
    this.#messages.set(translate(message, 'en'), message);
    this.#context.notify(message, 'warning');
  }

  /** For what is meant for another agent and needs no mending. It is said the first time that this project meets it. */
  mention(message: Phrase): void {
    const text = translate(message, 'en');
    if (this.#messages.has(text)) return;
    this.#messages.set(text, message);
    const path = join(this.#context.places.projectData, 'mentioned.json');
    const { said = [] } = readRecord<{ said: string[] }>(path, 1);
    const mark = fingerprint(text);
    if (said.includes(mark)) return;
    this.#context.notify(message);
    // If the record cannot be written, the message is only said again next time.
    attempt(() =>
      replacePrivateFile(path, JSON.stringify({ version: 1, said: [...said, mark].slice(-MAX_REMEMBERED) })),
    );
  }

  clear(): void {
    this.#messages.clear();
  }
}
