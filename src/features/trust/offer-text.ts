import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { maskInline, maskKey, settingLines } from '../../config/mask.ts';
import {
  DOTENV,
  IMPORT_MARK,
  isClaudeSettings,
  isProjectSettings,
  isServerFile,
  type Offer,
} from '../../config/project.ts';
import { readServerFile } from '../../config/server-files.ts';
import { messageOf } from '../../core/errors.ts';
import { type Language, translate } from '../../i18n/index.ts';
import { phrase } from './phrases.ts';

async function contentOf(path: string, part: string, offer: Offer, language: Language): Promise<string[]> {
  if (part === DOTENV)
    return Object.entries(offer.keys).map(
      ([name, value]) => `${name} = ${name.endsWith('_BASE_URL') ? maskInline(value) : maskKey(value)}`,
    );
  if (isProjectSettings(part))
    return offer.problem ? [translate(offer.problem.phrase, language)] : settingLines(offer.settings);
  if (part.startsWith(IMPORT_MARK)) return [];
  if (isClaudeSettings(part)) return settingLines(offer.claude.get(part)?.grants);
  try {
    if (!isServerFile(part)) return [readdirSync(path).join(', ')];
    return settingLines({ mcpServers: (await readServerFile(path)).servers });
  } catch (error) {
    return [messageOf(error)];
  }
}

function purposeOf(part: string): `trust.part${'Keys' | 'Settings' | 'Code' | 'Text' | 'Commands'}` {
  if (part === DOTENV) return 'trust.partKeys';
  if (isProjectSettings(part) || isClaudeSettings(part)) return 'trust.partSettings';
  if (part.startsWith(IMPORT_MARK)) return 'trust.partText';
  if (/commands|skills/i.test(part)) return 'trust.partCommands';
  return isServerFile(part) || /plugins|hooks/i.test(part) ? 'trust.partCode' : 'trust.partText';
}

/** Everything that trusting the project would allow, with keys masked. */
export async function describeOffer(project: string, offer: Offer, language: Language): Promise<string> {
  const sections = offer.parts.map(async (part) => {
    const lines = await contentOf(join(project, part), part, offer, language);
    // A line break in a name must not pass for a heading.
    const indented = lines.map((line) => `  ${line.replace(/\n/g, '\\n')}`);
    return [`${part}: ${translate(phrase(purposeOf(part)), language)}`, ...indented].join('\n');
  });
  return (await Promise.all(sections)).join('\n');
}
