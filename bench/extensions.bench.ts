import { fileURLToPath } from 'node:url';
import { call, type Step, serveModel } from '../test/support/model.ts';
import { createWorkspace, type Files } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

const SERVER = fileURLToPath(new URL('../test/features/mcp/mock-server.mjs', import.meta.url));

/** The second of two runs, so that the code cache is warm. Throws unless the last request shows `proof`. */
async function measure(files: Files, script: Step[], proof: string): Promise<Measurement> {
  const project = createWorkspace(files);
  const once = async (): Promise<Measurement> => {
    const model = await serveModel(script);
    const { run, ms, mb } = await timeRun(project, ['-p', 'task', '--mode', 'full', ...model.flags()]);
    model.close();
    if (!model.requests.at(-1)?.raw.includes(proof)) throw new Error(`No "${proof}": ${run.stderr}`);
    return { ms, mb, note: `first request ${model.requests[0]?.raw.length} bytes` };
  };
  return once().then(once).finally(project.remove);
}

const many = (count: number, file: (index: number) => [string, string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));

export const benchmarks: Benchmark[] = [
  {
    name: 'Start an MCP server, search its tools and call one',
    size: 1500,
    unit: 'tools',
    run(count) {
      const big = { command: process.execPath, args: [SERVER, JSON.stringify({ count })], startupWait: 60 };
      const script = [
        call('mcp', { query: `records of topic${count - 1}` }),
        call('mcp', { tool: `action_${count - 1}`, arguments: { text: 'x' } }),
      ];
      return measure({ '~/.weft/config.json': { mcpServers: { big } } }, script, 'got x');
    },
  },
  {
    name: "Read a file in a project with another agent's rules",
    size: 400,
    unit: 'rule files and deny rules',
    run(count) {
      const deny = Array.from({ length: count }, (_, index) => `Read(./private${index}/**)`);
      const rules = many(count, (index) => [
        `.cursor/rules/r${index}.mdc`,
        `---\nglobs: **/*.x${index}\nalwaysApply: false\n---\nRule ${index}.`,
      ]);
      return measure(
        { ...rules, '.claude/settings.json': { permissions: { deny } }, 'a.x0': '' },
        [call('read', { path: 'a.x0' })],
        'Rule 0.',
      );
    },
  },
  {
    name: 'One request with many skills',
    size: 500,
    unit: 'skills',
    run: (count) =>
      measure(
        many(count, (index) => [
          `~/.weft/skills/s${index}/SKILL.md`,
          `---\nname: s${index}\ndescription: ${'Use it for this. '.repeat(12)}\n---\n${'A step.\n'.repeat(500)}`,
        ]),
        [],
        '- s0: Use it',
      ),
  },
  {
    name: 'Load plugins and call one',
    size: 100,
    unit: 'plugins',
    run: (count) =>
      measure(
        many(count, (index) => [
          `~/.weft/plugins/p${index}.js`,
          `export default { tools: [{ name: 'p${index}', description: 'A tool', execute: () => 'it ran' }] };`,
        ]),
        [call(`p${count - 1}`)],
        'it ran',
      ),
  },
];
