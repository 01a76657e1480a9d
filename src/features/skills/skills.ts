/** Agent Skills: the prompt names each skill, and the model reads a skill's file only when it needs it. */
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import { commandName, fieldText, readMarkdown } from '../../host/markdown-files.ts';
import { displayPath } from '../../host/paths.ts';
import type { Skip } from '../../runtime/extensions.ts';
import { phrase } from './phrases.ts';

const MAX_DEPTH = 3;
const LONGEST_DESCRIPTION = 1024;
const SHORTEST_DESCRIPTION = 120;

export interface Skill {
  name: string;
  description: string;
  /** Its `SKILL.md`. */
  path: string;
  /** Offered as a slash command, but not to the model. */
  manual: boolean;
}

/** Skills may be grouped in folders. */
function skillFiles(folder: string, skip: Skip, depth = 0): string[] {
  try {
    if (!statSync(folder).isDirectory()) return [];
    const names = readdirSync(folder).sort();
    const file = names.find((name) => name.toLowerCase() === 'skill.md');
    if (file && depth > 0) return [join(folder, file)];
    const inner = depth < MAX_DEPTH ? names.filter((name) => !name.startsWith('.') && name !== 'node_modules') : [];
    return inner.flatMap((name) => skillFiles(join(folder, name), skip, depth + 1));
  } catch (error) {
    skip(folder, error);
    return [];
  }
}

/** The first skill of a name wins. */
export async function loadSkills(folders: string[], mayLoad: (path: string) => boolean, skip: Skip): Promise<Skill[]> {
  const skills = new Map<string, Skill>();
  for (const path of folders.flatMap((folder) => skillFiles(folder, skip)).filter(mayLoad)) {
    try {
      const { fields = {} } = (await readMarkdown(path)) ?? {};
      const name = commandName(fieldText(fields.name) || basename(dirname(path))).slice(0, 64);
      const description = fieldText(fields.description);
      if (!description) throw new WeftError(phrase('skill.noDescription'));
      const manual = fields['disable-model-invocation'] === 'true';
      if (!skills.has(name)) skills.set(name, { name, description, path, manual });
    } catch (error) {
      skip(path, error);
    }
  }
  return [...skills.values()];
}

/** At most about `budget` characters: descriptions get shorter first, and then the rest are left to a search. */
export function skillsPrompt(skills: Skill[], folders: string[], cwd: string, budget: number): string | undefined {
  const offered = skills.filter(({ manual }) => !manual);
  if (offered.length === 0) return undefined;
  const linesAt = (length: number): string[] =>
    offered.map(({ name, description, path }) =>
      `- ${name}: ${description.slice(0, length)} (${displayPath(cwd, path)})`.toWellFormed(),
    );
  const length = [LONGEST_DESCRIPTION, 500, 250].find((tried) => linesAt(tried).join('\n').length <= budget);
  let room = budget + 1;
  const lines = linesAt(length ?? SHORTEST_DESCRIPTION).filter((line) => {
    room -= line.length + 1;
    return room >= 0;
  });
  const left = offered.length - lines.length;
  return [
    'Skills. When a task fits one, read its file first; paths in it are relative to its folder.',
    ...lines,
    ...(left > 0 ? [`${left} more: grep the SKILL.md files in ${folders.join(', ')}`] : []),
  ].join('\n');
}

/** The prompt for `/name argument`, with `fill` putting the argument in place. */
export async function skillRequest({ name, path }: Skill, fill: (body: string) => string): Promise<string> {
  const { body = '' } = (await readMarkdown(path)) ?? {};
  return `Follow the skill "${name}". Its files are in ${dirname(path)}.\n\n${fill(body)}`;
}
