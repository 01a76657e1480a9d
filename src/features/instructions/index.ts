/**
 * Instruction files. Those above the working folder go in the system prompt. A subfolder's, and a rule for certain
 * paths, arrive when such a path is first touched.
 */

import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import type { Agent } from '../../core/agent.ts';
import { missingFacts } from '../../core/facts.ts';
import type { Effect } from '../../core/tool.ts';
import type { Transcript } from '../../core/transcript.ts';
import { ancestors, displayPath, isInside } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { splitWords } from '../../runtime/extensions.ts';
import type { Feature, FeatureModule } from '../../runtime/feature.ts';
import type { FolderInstructions, InstructionFile } from './files.ts';
import { instructionsIn } from './files.ts';
import { phrase } from './phrases.ts';

const TOPIC = 'instructions';
const RULES = 'path-rules';
/** Of the files that one command names, and of those that it has changed, this many count as touched. */
const MAX_COMMAND_FILES = 200;
/** A word in which a dot or a slash follows a name. */
const LOOKS_LIKE_PATH = /[\w\x80-\uffff][./]/;
const HEADING = "The user's instruction files, which you must follow. Where they differ, the later wins.";
/**
 * Folders whose instruction files are not loaded as a subfolder's. Those in `.claude` are loaded with the folder that
 * holds it.
 */
const NOT_THE_USERS = /[\\/](node_modules|\.git|\.claude)([\\/]|$)/i;

/** A rule for certain paths that a conversation has been sent. */
interface ArrivedRule {
  folder: string;
  source: string;
}

/** Of identical files only the last and nearest is kept, so that it still overrides the files between them. */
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
  const { places, mask } = context;
  const standing = (): string[] => [places.home, ...ancestors(places.cwd).reverse()];
  context.rulebook.allowReading([join(places.home, 'rules')]);
  const byFolder = new Map<string, Promise<FolderInstructions>>();
  const loaded = new Map<string, FolderInstructions>();
  /** The standing instructions, for each conversation whose system prompt has them out of date. */
  let updates = new WeakMap<Transcript, string>();

  const filesOf = (folders: string[]): InstructionFile[] =>
    folders.flatMap((folder) => loaded.get(folder)?.files ?? []);
  const touched = ({ transcript }: Agent): string[] => transcript.state<string[]>(TOPIC) ?? [];
  const arrived = ({ transcript }: Agent): ArrivedRule[] => transcript.state<ArrivedRule[]>(RULES) ?? [];

  async function load(folders: string[]): Promise<void> {
    for (const folder of folders) {
      // Calls that run side by side share one reading, and so one warning.
      const reading = byFolder.get(folder) ?? instructionsIn(context, folder);
      byFolder.set(folder, reading);
      loaded.set(folder, await reading);
    }
  }

  async function prompt(): Promise<string | undefined> {
    await load(standing());
    const files = distinct(filesOf(standing()));
    return files.length > 0 ? mask(`${HEADING}\n<instructions>\n${quote(files)}\n</instructions>`) : undefined;
  }

  /** The patterns of the user's own rules start at the project, and any other's at the folder that holds them. */
  function rulesFor(path: string): ArrivedRule[] {
    return [...loaded].flatMap(([folder, { rules }]) => {
      const base = folder === places.home ? places.project : folder;
      if (rules.length === 0 || !isInside(base, path)) return [];
      return rules.filter(({ matches }) => matches(displayPath(base, path))).map(({ source }) => ({ folder, source }));
    });
  }

  function subfolders(path: string): string[] {
    const { cwd, project } = places;
    if (!isInside(project, path)) return [];
    const above = ancestors(path).filter(
      (folder) =>
        folder.length > project.length &&
        !isInside(folder, cwd) &&
        folder !== places.home &&
        !NOT_THE_USERS.test(folder.slice(project.length)),
    );
    // The path itself counts only if it is a folder. With a separator appended, the path of a file does not exist.
    return above.filter((folder) => folder !== path || existsSync(folder + sep)).reverse();
  }

  async function touch(agent: Agent, paths: string[]): Promise<void> {
    const folders = paths.flatMap(subfolders);
    await load(folders);
    const known = touched(agent);
    const added = folders.filter((folder) => filesOf([folder]).length > 0 && !known.includes(folder));
    if (added.length > 0) agent.transcript.setState(TOPIC, [...new Set([...known, ...added])]);
    const rules = new Map([...arrived(agent), ...paths.flatMap(rulesFor)].map((rule) => [rule.source, rule]));
    if (rules.size > arrived(agent).length) agent.transcript.setState(RULES, [...rules.values()]);
  }

  function pathsOf(effect: Effect): string[] {
    if (effect.kind === 'read' || effect.kind === 'write') return [effect.path];
    if (effect.kind !== 'command') return [];
    const words = splitWords(effect.command.replace(/[;|&<>]/g, ' ')).filter((word) => LOOKS_LIKE_PATH.test(word));
    return words
      .slice(0, MAX_COMMAND_FILES)
      .map((word) => resolve(places.cwd, word))
      .filter((path) => isInside(places.project, path) && existsSync(path));
  }

  const changedByCommands = new Map<string, string[]>();
  context.subscribe(
    (event) => {
      if (event.type !== 'files_changed') return;
      const paths = event.files.slice(0, MAX_COMMAND_FILES).map(({ path }) => resolve(places.cwd, path));
      changedByCommands.set(event.agent, [...(changedByCommands.get(event.agent) ?? []), ...paths]);
    },
    { allAgents: true },
  );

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
      loaded.clear();
      updates = new WeakMap();
    },

    async turnStart({ agent }) {
      if (agent.parent) return;
      const { transcript } = agent;
      const section = await prompt();
      await load([...touched(agent), ...arrived(agent).map(({ folder }) => folder)]);
      const system = transcript.prefix?.system ?? '';
      const current = section ? system.includes(section) : !system.includes(HEADING);
      if (current && !transcript.messages.some((message) => message.role === 'user' && message.note === TOPIC))
        updates.delete(transcript);
      else updates.set(transcript, `The instruction files have changed. ${section ?? 'None applies any more.'}`);
    },

    async aroundRun({ agent }, { action: { effects } }, run) {
      const output = await run();
      await touch(agent, effects.flatMap(pathsOf));
      return output;
    },

    // What a command changed is known only after its call, when the facts of this step have been logged already.
    async beforeRequest({ agent }) {
      const paths = changedByCommands.get(agent.id);
      if (!paths) return;
      changedByCommands.delete(agent.id);
      await touch(agent, paths);
      for (const fact of missingFacts(agent, agent.transcript.messages)) agent.transcript.append(fact);
    },

    facts(agent) {
      const update = agent.transcript.prefix && updates.get(agent.transcript);
      const facts: Record<string, string> = update ? { [TOPIC]: update } : {};
      const folders = touched(agent).filter((folder) => loaded.has(folder));
      if (folders.length + arrived(agent).length === 0) return facts;
      const earlier = filesOf(standing());
      const tell = (key: string, scope: string, files: InstructionFile[]): void => {
        const lines = distinct(files).map((file) => {
          const twin = earlier.find(({ text }) => text === file.text);
          if (!twin) return quote([file]);
          return twin.path === file.path ? `${file.path} applies.` : `${file.path} is the same as ${twin.path}.`;
        });
        earlier.push(...files);
        // The transcript stores the fact masked. Unless it is masked here too, the two would differ and it would be
        // sent at every step.
        facts[`${TOPIC}:${key}`] = mask(`Instructions for work ${scope}:\n${lines.join('\n') || 'none any more.'}`);
      };
      for (const folder of folders) tell(folder, `under ${folder}`, filesOf([folder]));
      for (const { folder, source } of arrived(agent)) {
        const rule = loaded.get(folder)?.rules.find((other) => other.source === source);
        if (loaded.has(folder))
          tell(source, rule ? `on ${rule.patterns.join(', ')}` : `from ${source}`, rule?.files ?? []);
      }
      return facts;
    },

    async status() {
      await load(standing());
      const kind = phrase('instructions.status');
      return [...loaded.values()].flatMap(({ files, rules }) => [
        ...files.map(({ source }) => ({ kind, source })),
        ...rules.map(({ source, patterns }) => ({ kind, source, detail: patterns.join(', ') })),
      ]);
    },
  };
}

export const instructions: FeatureModule = { create: createInstructions };
