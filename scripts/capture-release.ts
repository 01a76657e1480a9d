// Records what a released weft stores, for the test that later versions open it:
// WEFT_UNDER_TEST=path/to/the/release/weft.cjs npx tsx scripts/capture-release.ts
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { initRepository } from '../test/released/repository.ts';
import { openEditor } from '../test/support/editor.ts';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';

/** Loaded into the release. It logs the text behind each digest, because that text holds the project's path. */
const LOG_DIGESTS = `
const crypto = require('node:crypto');
const { createHash } = crypto;
crypto.createHash = (name) => {
  const hash = createHash(name);
  const { update, digest } = hash;
  let text = '';
  hash.update = (piece) => ((text += piece), update.call(hash, piece));
  hash.digest = (form) => (require('node:fs').appendFileSync(process.env.DIGESTS, JSON.stringify(text) + '\\n'), digest.call(hash, form));
  return hash;
};`;

const model = await serveModel([
  call('read', { path: 'a.txt' }),
  call('edit', { path: 'a.txt', old_string: 'first', new_string: 'second' }),
  call('todo', { items: [{ text: 'Ship the parser', status: 'pending' }] }),
  'Edited a.txt.',
  call('shell', { command: 'echo made > made.txt; rm gone.txt' }),
  'Ran the command.',
  'Noted.',
]);
const project = createWorkspace({
  'a.txt': 'first\n',
  'gone.txt': 'precious\n',
  'scripts/greet.sh': 'echo The greeting of the hook.\n',
  '.weft/config.json': {
    userName: 'Project user',
    permissions: { allow: ['shell(echo *)'] },
    hooks: {
      turnStart: [{ command: 'sh scripts/greet.sh' }],
      PreToolUse: [{ matcher: 'WebFetch', hooks: [{ type: 'command', command: 'exit 2', timeout: 5 }] }],
    },
  },
  '.weft/commands/ship.md': 'Ship $1 to $2.\n',
  '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies the code\n---\nTidy it.\n',
  '.mcp.json': { mcpServers: { off: { command: 'node', args: ['server.js'], disabled: true } } },
});
initRepository(project);

const [logger, digests] = [join(project.root, 'log-digests.cjs'), join(project.root, 'digests.jsonl')];
writeFileSync(logger, LOG_DIGESTS);
async function weft(...args: string[]): Promise<string> {
  const env = args[0] === 'trust' ? { NODE_OPTIONS: `--require ${logger}`, DIGESTS: digests } : {};
  const { code, stdout, stderr } = await project.run(args, { env });
  if (code !== 0) throw new Error(`weft ${args.join(' ')}: ${stderr}`);
  return stdout.trim();
}

const version = await weft('--version');
await weft('config', 'set', 'providers.acme.baseUrl', 'https://api.acme.example/v1');
await weft('config', 'set', 'providers.acme.model', 'acme-large');
await weft('config', 'set', 'maxSteps', '77');
await weft('config', 'set', 'permissions.deny', '["read(vault/**)"]');
await weft('memory', 'add', 'The staging database is called heron.');
await weft('trust');
await weft('-p', 'Change the word', '--mode', 'full', ...model.flags());
await weft('-c', '-p', 'Run the command', '--mode', 'full', ...model.flags());
const editor = await openEditor(project, model.flags());
const { sessionId } = await editor.newSession();
await editor.prompt(sessionId, '/permissions deny shell(curl *)');
await editor.close();

const [projectId = ''] = readdirSync(join(project.home, 'projects'));
const general = (text: string): string =>
  text.replaceAll(project.root, '<root>').replaceAll(projectId, '<project>').replaceAll(model.url.slice(7), '<model>');
const files = (readdirSync(project.root, { recursive: true }) as string[])
  .filter((name) => /^(home|project)\//.test(name) && !/\/(\.git|cache)\//.test(name))
  .filter((name) => statSync(join(project.root, name)).isFile())
  .sort()
  .map((name) => {
    const text = general(readFileSync(join(project.root, name), 'latin1'));
    return [general(name), text.replace(/OS: .*?\\n/g, 'OS: Linux. Shell: bash.\\n')];
  });
const digested = readFileSync(digests, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as string)
  .map((text) => [createHash('sha256').update(text).digest('hex'), general(text)]);
const fixture = { files: Object.fromEntries(files), digested: Object.fromEntries(digested) };
writeFileSync(new URL(`../test/released/${version}.json`, import.meta.url), `${JSON.stringify(fixture, null, 2)}\n`);
model.close();
project.remove();
