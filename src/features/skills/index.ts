/** Agent Skills: listed in the system prompt, and each offered as a slash command. */

import { dirname } from 'node:path';
import { belongsToProject, isInside, realPath } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { extensionFolders, mayLoad, promptCommand, skipping } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import { fillArguments } from '../markdown-commands/index.ts';
import { loadSkills, type Skill, skillRequest, skillsPrompt } from './skills.ts';

/** The list of skills may take this share of the window, at about four characters a token. */
const SHARE_OF_WINDOW = 0.04;
const MAX_LIST_CHARS = 20_000;

function createSkills(context: FeatureContext): Feature {
  const skip = skipping(context);
  let known: Promise<Skill[]> | undefined;

  async function findSkills(): Promise<Skill[]> {
    const folders = extensionFolders(context, 'skills');
    const found = await loadSkills(folders, (path) => mayLoad(context, path), skip);
    // A skill that is a link may lie anywhere, but a project's link opens nothing outside the project.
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
    // A resumed conversation asks for no prompt, but still reads its skills.
    turnStart: async () => void (await allSkills()),
    async prompt() {
      const budget = Math.min(MAX_LIST_CHARS, (context.connected?.main.info.window ?? Infinity) * SHARE_OF_WINDOW * 4);
      const section = skillsPrompt(await allSkills(), extensionFolders(context, 'skills'), context.places.cwd, budget);
      return section && context.mask(section);
    },
    async commands() {
      return (await allSkills()).map((skill) =>
        promptCommand(context, { name: skill.name, summary: skill.description }, (argument) =>
          skillRequest(skill, (body) => fillArguments(body, argument)),
        ),
      );
    },
  };
}

export const skills: FeatureModule = { create: createSkills, extension: true };
