/** Instruction files: those above the working folder in the system prompt, a subfolder's from its first touch on. */

import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import type { Agent } from '../../core/agent.ts';
import type { Effect } from '../../core/tool.ts';
import type { Transcript } from '../../core/transcript.ts';
import { ancestors, isInside } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { InstructionFile, InstructionHost } from './files.ts';
import { instructionsIn } from './files.ts';
import { phrase } from './phrases.ts';

const TOPIC = 'instructions';
const HEADING = "The user's instruction files, which you must follow. Where they differ, the later wins.";
const NOT_THE_USERS = /[\\/](node_modules|\.git)([\\/]|$)/;

/** Of identical files the nearest stays, so that it keeps its say over those between. */
function distinct(files: InstructionFile[]): InstructionFile[] {
  return files.filter((file) => files.findLast(({ text }) => text === file.text) === file);
}

function quote(files: InstructionFile[]): string {
  return files.map(({ path, text }) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`).join('\n');
}

const INIT = `Look through this project and write an AGENTS.md at its root, for coding agents that are new to it. Keep it under 60 lines: \
the commands to build, test (also a single test) and lint, the layout, and the conventions and traps that the code does not make obvious. \
State only what you verified in its files, and no general advice. If an instruction file exists, improve it and keep what people wrote.`;

function createInstructions(context: FeatureContext): Feature {
  const host: InstructionHost = {
    places: context.places,
    isHidden: context.isHidden,
    mask: context.mask,
    window: () => context.connected?.main.info.window ?? Infinity,
    warn: (message) => context.notify(message, 'warning'),
  };
  const { cwd, project, home } = host.places;
  const standing = [home, ...ancestors(cwd).reverse()];
  const byFolder = new Map<string, InstructionFile[]>();
  /** The standing instructions, for each conversation whose system prompt has them out of date. */
  let updates = new WeakMap<Transcript, string>();

  const filesOf = (folders: string[]): InstructionFile[] => folders.flatMap((folder) => byFolder.get(folder) ?? []);
  const touched = ({ transcript }: Agent): string[] => transcript.state<string[]>(TOPIC) ?? [];

  async function load(folders: string[]): Promise<void> {
    for (const folder of folders) if (!byFolder.has(folder)) byFolder.set(folder, await instructionsIn(host, folder));
  }

  async function prompt(): Promise<string | undefined> {
    await load(standing);
    const files = distinct(filesOf(standing));
    return files.length > 0 ? host.mask(`${HEADING}\n<instructions>\n${quote(files)}\n</instructions>`) : undefined;
  }

  function subfolders(effect: Effect): string[] {
    if ((effect.kind !== 'read' && effect.kind !== 'write') || !isInside(project, effect.path)) return [];
    const above = ancestors(effect.path).filter(
      (folder) => !standing.includes(folder) && !NOT_THE_USERS.test(folder.slice(project.length)),
    );
    // With a separator at its end, the path of a file does not exist.
    return above.filter((folder) => folder !== effect.path || existsSync(folder + sep)).reverse();
  }

  return {
    prompt,
    commands: () => [
      {
        name: 'init',
        summary: phrase('instructions.command'),
        run: async (wishes) => void (await context.send(`${INIT}\n\n${wishes}`.trim())),
      },
    ],

    reload() {
      byFolder.clear();
      updates = new WeakMap();
    },

    async turnStart({ agent }) {
      if (agent.parent) return;
      const { transcript } = agent;
      const section = await prompt();
      await load(touched(agent));
      const system = transcript.prefix?.system ?? '';
      const current = section ? system.includes(section) : !system.includes(HEADING);
      if (current && !transcript.messages.some((message) => message.role === 'user' && message.note === TOPIC))
        updates.delete(transcript);
      else updates.set(transcript, `The instruction files have changed. ${section ?? 'None applies any more.'}`);
    },

    async aroundRun({ agent }, { action: { effects } }, run) {
      const output = await run();
      const folders = effects.flatMap(subfolders);
      await load(folders);
      const known = touched(agent);
      const added = folders.filter((folder) => byFolder.get(folder)?.length && !known.includes(folder));
      if (added.length > 0) agent.transcript.setState(TOPIC, [...new Set([...known, ...added])]);
      return output;
    },

    facts(agent) {
      const update = agent.transcript.prefix && updates.get(agent.transcript);
      const facts: Record<string, string> = update ? { [TOPIC]: update } : {};
      const folders = touched(agent).filter((folder) => byFolder.has(folder));
      for (const [index, folder] of folders.entries()) {
        const own = filesOf([folder]);
        const earlier = filesOf([...standing, ...folders.slice(0, index)]);
        const lines = distinct(own).map((file) => {
          const twin = earlier.find(({ text }) => text === file.text);
          return twin ? `${file.path} is the same as ${twin.path}.` : quote([file]);
        });
        // Masked as the transcript will mask it, or the fact would never be recognised as told.
        facts[`${TOPIC}:${folder}`] = host.mask(
          `Instructions for work under ${folder}:\n${lines.join('\n') || 'none any more.'}`,
        );
      }
      return facts;
    },
  };
}

export const instructions: FeatureModule = { create: createInstructions };
