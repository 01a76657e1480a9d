/** Scripted tasks for the features that every interface can reach. */
import { fileURLToPath } from 'node:url';
import { call } from '../test/support/model.ts';
import { pdf } from '../test/support/pdf.ts';
import type { Files } from '../test/support/workspace.ts';
import { ANSWER, type Scenario } from './interfaces.ts';

const SERVER = fileURLToPath(new URL('../test/features/mcp/mock-server.mjs', import.meta.url));

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const many = (count: number, file: (index: number) => [string, string]): Files =>
  Object.fromEntries(times(count, file));

export const source = (count: number, name: string): string =>
  times(count, (index) => `/** Adds. */\nfunction ${name}${index}(a) {\n  return a + 1;\n}\n`).join('');

const lines = (count: number, label: string): string =>
  times(count, (index) => `${label}: line ${index} of a text that is as long as a line of code\n`).join('');

export const SCENARIOS = {
  steps: {
    name: 'Steps that read',
    usual: 30,
    unit: 'steps',
    stage: (size) => ({
      files: { a: lines(size * 20, 'a') },
      script: times(size, (index) => call('read', { path: 'a', offset: index * 20 + 1, limit: 20 })),
      proof: new RegExp(`line ${size * 20 - 1} `),
    }),
  },
  symbols: {
    name: 'Read a definition by name',
    usual: 200,
    unit: 'definitions',
    stage: (size) => ({
      files: { 'a.js': source(size, 'add') },
      script: [call('read', { path: 'a.js', symbols: ['add7'] })],
      proof: /\[add7 29-32\]/,
    }),
  },
  grep: {
    name: 'Grep, grouped by definition',
    usual: 30,
    unit: 'files that match',
    stage: (size) => ({
      files: many(size, (index) => [`src/f${index}.js`, `${source(50, 'add')}function use() {\n  needle();\n}\n`]),
      script: [call('grep', { pattern: 'needle' })],
      proof: /use.*needle\(\)/,
    }),
  },
  edits: {
    name: 'Edits in one call, with the syntax check',
    usual: 5,
    unit: 'edits',
    stage(size) {
      const line = (index: number, value: number) => `export const value${index} = ${value};\n`;
      const edits = times(size, (index) => ({ old_string: line(index * 100, 1), new_string: line(index * 100, 2) }));
      return {
        files: { 'a.js': times(size * 100, (index) => line(index, 1)).join('') },
        script: [call('edit', { path: 'a.js', edits })],
        proof: /"Edited/,
      };
    },
  },
  tests: {
    name: 'A test run with one failure',
    usual: 2000,
    unit: 'tests',
    stage(size) {
      const passes = (label: string) => `seq -f 'ok %g - ${label} case' ${size / 2}`;
      const command = `${passes('early')}; echo not ok - the broken 'case'; ${passes('late')}; false`;
      return { script: [call('shell', { command })], proof: /the broken case/ };
    },
  },
  pdf: {
    name: 'Read a PDF',
    usual: 20,
    unit: 'pages',
    stage: (size) => ({
      files: { 'a.pdf': pdf(...times(size, (index) => `Page text ${index}`)) },
      script: [call('read', { path: 'a.pdf' })],
      proof: /Page text 1/,
    }),
  },
  notebook: {
    name: 'Read and edit a notebook',
    usual: 50,
    unit: 'cells',
    stage(size) {
      const outputs = [{ output_type: 'stream', name: 'stdout', text: [lines(10, 'output')] }];
      const cells = times(size, (index) => ({ cell_type: 'code', source: [`x${index} = 1\n`, 'run()'], outputs }));
      return {
        files: { 'a.ipynb': { cells, metadata: {}, nbformat: 4, nbformat_minor: 4 } },
        script: [
          call('read', { path: 'a.ipynb' }),
          call('edit', { path: 'a.ipynb', old_string: 'x1 = 1', new_string: 'x1 = 2' }),
        ],
        proof: /"Edited/,
      };
    },
  },
  jobs: {
    name: 'Wait for a job on a terminal',
    usual: 1000,
    unit: 'lines',
    stage: (size) => ({
      script: [
        call('shell', { command: `printf 'Go? '; read go; seq -f 'compiled module %g' ${size}`, tty: true }),
        call('job', { action: 'input', id: 1, text: '\n', until: `module ${size}\\b` }),
      ],
      proof: new RegExp(`compiled module ${size}\\b`),
    }),
  },
  sandbox: {
    name: 'Commands in the sandbox',
    usual: 5,
    unit: 'commands',
    stage: (size) => ({
      mode: 'auto',
      files: many(200, (index) => [`src/d${index % 20}/f${index}.js`, '']),
      script: times(size, (index) => call('shell', { command: `echo made $((${index} + 1)) | tee f${index}` })),
      proof: new RegExp(`made ${size}\\b`),
    }),
  },
  agents: {
    name: 'Read-only sub-agents in one step',
    usual: 3,
    unit: 'agents',
    stage: (size) => ({
      files: { a: lines(100, 'a') },
      script({ tools, results }) {
        if (!tools.includes('agent')) return results.length === 0 ? call('read', { path: 'a' }) : 'Found it.';
        const calls = times(size, (index) => call('agent', { task: `${index}`, read_only: true }));
        return results.length === 0 ? { calls } : ANSWER;
      },
      proof: new RegExp(`(Found it[^F]*){${size}}`),
    }),
  },
  rules: {
    name: "Another agent's rules",
    usual: 20,
    unit: 'rule files and deny rules',
    stage: (size) => ({
      files: {
        ...many(size, (index) => [
          `.cursor/rules/r${index}.mdc`,
          `---\nglobs: **/*.x${index}\nalwaysApply: false\n---\nRule ${index}.`,
        ]),
        '.claude/settings.json': { permissions: { deny: times(size, (index) => `Read(./private${index}/**)`) } },
        'a.x0': '',
      },
      script: [call('read', { path: 'a.x0' })],
      proof: /Rule 0\./,
    }),
  },
  skills: {
    name: 'Skills',
    usual: 20,
    unit: 'skills',
    stage: (size) => ({
      files: many(size, (index) => [
        `~/.weft/skills/s${index}/SKILL.md`,
        `---\nname: s${index}\ndescription: ${'Use it for this. '.repeat(12)}\n---\n${'A step.\n'.repeat(500)}`,
      ]),
      script: [],
      proof: /- s0: Use it/,
    }),
  },
  mcp: {
    name: 'Start an MCP server, search and call',
    usual: 50,
    unit: 'tools',
    stage(count) {
      const big = { command: process.execPath, args: [SERVER, JSON.stringify({ count })], startupWait: 60 };
      return {
        files: { '~/.weft/config.json': { mcpServers: { big } } },
        script: [
          call('mcp', { query: `records of topic${count - 1}` }),
          call('mcp', { tool: `action_${count - 1}`, arguments: { text: 'x' } }),
        ],
        proof: /got x/,
      };
    },
  },
  clearing: {
    name: 'Clear old results',
    usual: 30,
    unit: 'reads of 25 KB',
    stage: (size) => ({
      files: many(size, (index) => [`f${index}`, lines(400, `f${index}`)]),
      script: times(size, (index) => call('read', { path: `f${index}`, offset: 1 })),
      proof: /^(?!.*f0: line 200 ).*line 399 /,
    }),
  },
} satisfies Record<string, Scenario>;
