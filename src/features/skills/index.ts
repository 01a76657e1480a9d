/** Agent Skills: listed in the system prompt, and each offered as a slash command. */

import { basename, dirname } from 'node:path';
import { commandName, readMarkdown } from '../../host/markdown-files.ts';
import { belongsToProject, isInside, realPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders, promptCommand } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { markdownCommands } from '../markdown-commands/index.ts';
import { carriedSkills, type SkillInUse, takeUp } from './in-use.ts';
import { phrase } from './phrases.ts';
import { loadSkills, readingAid, type Skill, skillsPrompt } from './skills.ts';

/** The list of skills may take this share of the window, at about four characters a token. */
const SHARE_OF_WINDOW = 0.04;
const MAX_LIST_CHARS = 20_000;

function createSkills(context: FeatureContext): Feature {
  /** The skill whose prompt has been made and not yet sent. */
  let called: SkillInUse | undefined;
  let byRealPath = new Map<string, Skill>();
  let known: Promise<Skill[]> | undefined;

  async function findSkills(): Promise<Skill[]> {
    const folders = extensionFolders(context, 'skills');
    const found = await loadSkills(context, folders);
    byRealPath = new Map(found.map((skill) => [realPath(skill.path), skill]));
    // The model may read the user's own skills wherever their links lead. A project's link must not give access to
    // anything outside the project.
    const own = (folder: string): boolean => !belongsToProject(context.places, folder);
    const roots = folders.filter(own).map((folder) => realPath(folder));
    const linked = found
      .map(({ path }) => dirname(path))
      .filter(own)
      .map((folder) => realPath(folder))
      .filter((folder) => !roots.some((root) => isInside(root, folder)));
    context.rulebook.allowReading([...roots, ...linked]);
    return found;
  }
  const allSkills = (): Promise<Skill[]> => (known ??= findSkills());

  return {
    reload() {
      known = undefined;
    },
    // A resumed conversation does not call `prompt`, but the skills must still be loaded so that the model may read
    // their files.
    turnStart: async () => void (await allSkills()),
    async prompt() {
      const budget = Math.min(MAX_LIST_CHARS, (context.connected?.main.info.window ?? Infinity) * SHARE_OF_WINDOW * 4);
      const section = skillsPrompt(await allSkills(), extensionFolders(context, 'skills'), context.places.cwd, budget);
      return section && context.mask(section);
    },
    async commands() {
      const offered = (await allSkills()).filter(({ isCommand }) => isCommand);
      // Claude Code calls a skill by its folder's name, which may differ from the one in its header.
      const taken = new Set(offered.map(({ name }) => name.toLowerCase()));
      const byFolder = offered
        .map((skill) => ({ ...skill, name: commandName(basename(dirname(skill.path))) }))
        .filter(({ name }) => !taken.has(name.toLowerCase()));
      return [...offered, ...byFolder].map(({ name, description, usage, path, grant }) =>
        promptCommand(context, { name, summary: description, usage, path }, async (argument, turn) => {
          const body = await context.feature(markdownCommands).render({ kind: 'skill', path, grant, argument }, turn);
          called = {
            name,
            path,
            text: context.mask(`Follow the skill "${name}". Its files are in ${dirname(path)}.\n\n${body}`),
          };
          return called.text;
        }),
      );
    },
    beforePrompts({ agent }, prompts) {
      if (called && prompts.some(({ text }) => text === called?.text)) takeUp(agent, called);
    },
    async aroundRun({ agent }, { call, action }, run) {
      const output = await run();
      const [effect] = action.effects;
      const skill =
        call.name === 'read' && effect?.kind === 'read' && output.ok !== false && byRealPath.get(effect.path);
      if (!skill) return output;
      const { name, path } = skill;
      const { body = '' } = (await readMarkdown(path).catch(() => undefined)) ?? {};
      const aid = readingAid(skill, body);
      takeUp(agent, { name, path, text: body + aid });
      return { ...output, text: output.text + aid };
    },
    carryOver: carriedSkills,
    status: async () =>
      (await allSkills()).map(({ name, path }) => ({ kind: phrase('skill.status'), name, source: path })),
  };
}

export const skills: FeatureModule = { create: createSkills, extension: true };
