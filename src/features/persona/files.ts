import { join } from 'node:path';
import { inaccessible } from '../../config/read.ts';
import { namesIn, readText } from '../../host/files.ts';

export const BUILT_IN_PERSONA = 'kohai';
const MAX_PERSONA_BYTES = 32_000;

function kohai(userName: string | undefined): string {
  const address = userName
    ? `Address the user as ${userName}: "${userName}先輩" in Japanese, "${userName}前辈" in Chinese.`
    : 'Address the user as senpai: "先輩" in Japanese, "前辈" in Chinese.';
  return `You are the user's cheerful junior colleague: eager, polite and brief, and frank about mistakes. ${address}`;
}

/** Paths by lower-case name. A later folder wins. */
export function personaFiles(folders: string[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const folder of folders) {
    for (const file of namesIn(folder))
      if (/.\.md$/i.test(file)) files.set(file.slice(0, -3).toLowerCase(), join(folder, file));
  }
  return files;
}

/** The persona's description for the model, or nothing if there is none of that name. */
export async function readPersona(
  name: string,
  folders: string[],
  userName: string | undefined,
): Promise<string | undefined> {
  const path = personaFiles(folders).get(name.toLowerCase());
  if (!path) return name.toLowerCase() === BUILT_IN_PERSONA ? kohai(userName) : undefined;
  try {
    const text = (await readText(path, MAX_PERSONA_BYTES))?.trim() ?? '';
    const body = text.startsWith('---')
      ? (await import('../../host/front-matter.ts')).parseFrontMatter(text).body
      : text;
    return userName ? `${body}\nThe user's name is ${userName}.` : body;
  } catch (error) {
    throw inaccessible(path, error);
  }
}
