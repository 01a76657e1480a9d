// Runs the MCP conformance suite's client scenarios against the built command: npm run conformance [-- SCENARIO...]
// The suite needs Node 22; CONFORMANCE_NODE may name one. It starts this file again, with a server's address, as its client.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { call, serveModel } from '../../test/support/model.ts';
import { createWorkspace } from '../../test/support/workspace.ts';

const fromRoot = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const MAX_LOGINS = 2;

/** What a user would put in the settings, given what the scenario tells its client. */
function oauthSettings(scenario: string): object {
  const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
  return {
    clientId: given.client_id,
    clientSecret: given.client_secret,
    privateKey: given.private_key_pem,
    algorithm: given.signing_algorithm,
    grant: scenario.includes('client-credentials') ? 'client_credentials' : undefined,
    clientMetadataUrl: scenario.includes('cimd') ? 'https://conformance-test.local/client-metadata.json' : undefined,
  };
}

/** Calls the server's tools in a headless run, and logs in when weft says so. */
async function actAsUser(url: string): Promise<void> {
  const oauth = oauthSettings(process.env.MCP_CONFORMANCE_SCENARIO ?? '');
  const project = createWorkspace({ '~/.weft/config.json': { mcpServers: { s: { url, oauth, startupWait: 30 } } } });
  const model = await serveModel(({ tools, results }) => {
    const next = tools.filter((name) => name.startsWith('mcp__'))[results.length];
    return next ? call(next, next.endsWith('add_numbers') ? { a: 2, b: 3 } : {}) : 'done';
  });
  for (let logins = 0; ; logins++) {
    const { stderr } = await project.run(['-p', 'task', '--mode', 'full', ...model.flags()]);
    console.error(stderr);
    if (logins === MAX_LOGINS || !stderr.includes('weft mcp login')) break;
    const env = { BROWSER: fromRoot('test/features/mcp/browser.mjs') };
    console.error((await project.run(['mcp', 'login', 's'], { env })).stderr);
  }
  model.close();
  project.remove();
}

function suite(...args: string[]): { passed: boolean; output: string } {
  const script = fromRoot('node_modules/@modelcontextprotocol/conformance/dist/index.js');
  const node = process.env.CONFORMANCE_NODE ?? process.execPath;
  const { status, stdout, stderr } = spawnSync(node, [script, ...args], { encoding: 'utf8', cwd: fromRoot('') });
  return { passed: status === 0, output: stdout + stderr };
}

function runScenarios(wanted: string[]): void {
  const listing = suite('list', '--client');
  if (!listing.passed) throw new Error('The suite did not start. It needs Node 22: set CONFORMANCE_NODE.');
  const all = [...listing.output.matchAll(/^ +- (\S+)/gm)].map(([, name = '']) => name);
  const scenarios = wanted.length > 0 ? wanted : all;
  const command = 'node --import tsx scripts/check/mcp-conformance.ts';
  const passes = scenarios.filter((scenario) => {
    const { passed, output } = suite('client', '--command', command, '--scenario', scenario, '--timeout', '90000');
    console.log(`${passed ? 'pass' : 'FAIL'} ${scenario} (${/Passed: .*/.exec(output)?.[0]})`);
    if (wanted.length > 0 && !passed) console.log(output);
    return passed;
  });
  console.log(`${passes.length} of ${scenarios.length} scenarios passed`);
}

const words = process.argv.slice(2);
if (words[0]?.startsWith('http://')) await actAsUser(words[0]);
else runScenarios(words);
