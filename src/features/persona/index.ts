/** The persona and the user's language, as facts: a switch is appended, and the prompt stays as it was. */

import { phraseOf, WeftError } from '../../core/errors.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { pick } from '../../runtime/pick.ts';
import { BUILT_IN_PERSONA, personaFiles, readPersona } from './files.ts';
import { phrase } from './phrases.ts';

const OFF = 'off';
const HEADING = 'Persona, for the tone of your replies only; never use it in code, comments, files or commit messages:';
const NO_PERSONA = 'No persona now: use a plain tone.';
const LANGUAGE_NAMES = { en: undefined, zh: 'Simplified Chinese', ja: 'Japanese', pt: 'Portuguese' };

function hadPersona({ prefix, messages }: Transcript): boolean {
  return (
    prefix?.system.includes(HEADING) ||
    messages.some((message) => message.role === 'user' && message.note === 'persona')
  );
}

function createPersona(context: FeatureContext): Feature {
  /** Set by `/persona`, and outranks the setting. */
  let switched: string | undefined;
  let loaded: { name: string; description?: string } = { name: OFF };

  const folders = (): string[] => extensionFolders(context, 'personas').reverse();
  const names = (): string[] => [...new Set([OFF, BUILT_IN_PERSONA, ...personaFiles(folders()).keys()])];
  const wanted = (): string => switched ?? (context.settings.persona || OFF);

  async function load(name: string): Promise<void> {
    const off = /^(off|none)$/i.test(name);
    const description = off ? undefined : await readPersona(name, folders(), context.settings.userName);
    if (!off && description === undefined)
      throw new WeftError(phrase('persona.unknown', { name, known: names().join(', ') }), 'usage');
    loaded = { name, description };
  }

  async function refresh(): Promise<void> {
    loaded = { name: wanted() };
    await load(loaded.name).catch((error: unknown) => context.notify(phraseOf(error), 'warning'));
  }

  async function run(argument: string): Promise<void> {
    const { t } = context;
    const details: Record<string, string> = {
      [OFF]: t(phrase('persona.offDetail')),
      [BUILT_IN_PERSONA]: t(phrase('persona.kohaiDetail')),
    };
    const options = names().map((value) => ({ label: value, detail: details[value], value }));
    const name = argument || (await pick(context, { title: t(phrase('persona.choose')), options, current: wanted() }));
    if (!name) return;
    await load(name === 'on' ? BUILT_IN_PERSONA : name);
    switched = loaded.name;
    context.notify(phrase('persona.switched', { name: switched }));
  }

  return {
    start: refresh,
    // The wizard may set a persona after the start.
    turnStart: () => (loaded.name === wanted() ? undefined : refresh()),
    reload: refresh,
    status: () =>
      loaded.description
        ? [
            {
              kind: phrase('persona.heading'),
              name: loaded.name,
              source: personaFiles(folders()).get(loaded.name.toLowerCase()),
            },
          ]
        : [],
    commands: () => [
      { name: 'persona', usage: '[name|off]', summary: phrase('slash.persona'), whileBusy: true, complete: names, run },
    ],
    facts(agent) {
      const facts: Record<string, string> = {};
      if (agent.parent) return facts;
      const language = LANGUAGE_NAMES[context.settings.lang];
      if (language) facts.language = `Answer in ${language}, unless the user writes in another language.`;
      if (loaded.description) facts.persona = `${HEADING}\n${loaded.description}`;
      else if (hadPersona(agent.transcript)) facts.persona = NO_PERSONA;
      return facts;
    },
  };
}

export const persona: FeatureModule = { create: createPersona };

export { BUILT_IN_PERSONA } from './files.ts';
