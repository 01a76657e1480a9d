/** Agent Skills: the prompt names each skill, and the model reads a skill's file only when it needs it. */
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WeftError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import { gistOf } from '../../host/finder.ts';
import { commandName, fieldSwitch, fieldText, readMarkdown } from '../../host/markdown-files.ts';
import { displayPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { mayLoad, reportMisnamed, shadowed, skipping } from '../../runtime/extensions.ts';
import { type Grant, grantOf, mentionUnusedFields, summaryOf } from '../markdown-commands/index.ts';
import { phrase } from './phrases.ts';

const MAX_DEPTH = 3;
const LONGEST_DESCRIPTION = 1024;
const SHORTEST_DESCRIPTION = 120;

export interface Skill {
  name: string;
  description: string;
  /** Its `SKILL.md`. */
  path: string;
  usage: string | undefined;
  /** Not offered to the model. */
  manual: boolean;
  isCommand: boolean;
  grant: Grant | undefined;
}

/** For a stray file that seems to be meant as a skill: the path that it must have to be one. */
function meantAs(path: string, depth: number): string | undefined {
  const name = basename(path).toLowerCase();
  if (depth > 1) return gistOf(name) === 'skill.md' ? join(dirname(path), 'SKILL.md') : undefined;
  return /^(?!readme|agents|claude|index).*\.md$/.test(name)
    ? join(path.slice(0, -'.md'.length), 'SKILL.md')
    : undefined;
}

/** Skills may be grouped in folders. */
function skillFiles(context: FeatureContext, folder: string, depth = 0): string[] {
  try {
    if (!statSync(folder).isDirectory()) {
      const wanted = meantAs(folder, depth);
      if (wanted) reportMisnamed(context, { path: folder, wanted });
      return [];
    }
    const names = readdirSync(folder).sort();
    const file = names.find((name) => name.toLowerCase() === 'skill.md');
    if (file && depth > 0) return [join(folder, file)];
    const inner = depth < MAX_DEPTH ? names.filter((name) => !name.startsWith('.') && name !== 'node_modules') : [];
    return inner.flatMap((name) => skillFiles(context, join(folder, name), depth + 1));
  } catch (error) {
    skipping(context)(folder, error);
    return [];
  }
}

/** The first skill of a name wins. */
export async function loadSkills(context: FeatureContext, folders: string[]): Promise<Skill[]> {
  const skip = skipping(context);
  const skills = new Map<string, Skill>();
  const bodies = new Map<string, string>();
  const headers = new Map<string, JsonObject>();
  for (const path of folders.flatMap((folder) => skillFiles(context, folder)).filter((one) => mayLoad(context, one))) {
    try {
      const { fields = {}, body = '' } = (await readMarkdown(path)) ?? {};
      const name = commandName(fieldText(fields.name) || basename(dirname(path))).slice(0, 64);
      const description = `${summaryOf(fields, body)} ${fieldText(fields.when_to_use)}`.trim();
      if (!description) throw new WeftError(phrase('skill.noDescription'));
      // The same skill is often installed for several agents, which is not worth a word.
      if (bodies.has(name) && bodies.get(name) !== body) context.unused.mention(shadowed(context.places, name, path));
      if (skills.has(name)) continue;
      bodies.set(name, body);
      headers.set(`/${name}`, fields);
      skills.set(name, {
        name,
        description,
        path,
        usage: fieldText(fields['argument-hint']) || undefined,
        grant: grantOf(fields, body),
        manual: fieldSwitch(fields['disable-model-invocation']) ?? false,
        isCommand: fieldSwitch(fields['user-invocable']) ?? true,
      });
    } catch (error) {
      skip(path, error);
    }
  }
  mentionUnusedFields(context, headers);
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

/**
 * A note for a model that reads a skill's file, explaining its placeholders. They are not filled in, so that the model
 * can still edit the file.
 */
export function readingAid({ path }: Skill, text: string): string {
  const aids = [
    /\$\{?CLAUDE_SKILL_DIR/.test(text) && `CLAUDE_SKILL_DIR stands for ${dirname(path)}; write that path out.`,
    /(?<!\S)!`|```!/.test(text) && 'Each command marked with ! stands for its output: run it.',
  ].filter(Boolean);
  return aids.length > 0 ? `\n[${aids.join(' ')}]` : '';
}
