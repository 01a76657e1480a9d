/** The skills that a conversation has taken up, so that a compaction does not make the model forget them. */
import type { Agent } from '../../core/agent.ts';

const STATE = 'skills';
/** Their texts together may take this share of the window, at about four characters a token. */
const SHARE_OF_WINDOW = 0.05;
const MAX_CHARS = 40_000;

export interface SkillInUse {
  name: string;
  path: string;
  /** As the model got it. */
  text: string;
}

const inUse = ({ transcript }: Agent): SkillInUse[] => transcript.state<SkillInUse[]>(STATE) ?? [];

/** The latest skills keep their text as far as there is room. The others keep only their name and path. */
function fitted(skills: SkillInUse[], window: number): SkillInUse[] {
  let room = Math.min(MAX_CHARS, window * SHARE_OF_WINDOW * 4);
  return skills
    .toReversed()
    .map((skill) => {
      if (skill.text.length > room) return { ...skill, text: '' };
      room -= skill.text.length;
      return skill;
    })
    .reverse();
}

export function takeUp(agent: Agent, skill: SkillInUse): void {
  const others = inUse(agent).filter(({ path }) => path !== skill.path);
  agent.transcript.setState(STATE, fitted([...others, skill], Infinity));
}

export function carriedSkills(agent: Agent): string | undefined {
  const skills = fitted(inUse(agent), agent.model.info.window).map(
    ({ name, path, text }) =>
      `<skill name="${name}" path=${JSON.stringify(path)}>\n${text || 'Read its file again.'}\n</skill>`,
  );
  if (skills.length === 0) return undefined;
  return [
    'Skills that were in use. Keep to them where they still apply, without repeating finished steps.',
    ...skills,
  ].join('\n');
}
