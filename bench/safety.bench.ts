import { MASK, Masker } from '../src/features/secrets/masker.ts';
import { inventor } from '../test/features/secrets/invent.ts';
import { call, serveModel } from '../test/support/model.ts';
import { createWorkspace } from '../test/support/workspace.ts';
import { type Benchmark, type Measurement, timeRun } from './harness.ts';

const LINE = 'PASS src/session/store.test.ts > keeps [every] entry of a long session, id 5f3a9c0e (12 ms)\n';

async function maskStream(megabytes: number): Promise<Measurement> {
  const masker = new Masker();
  const values = Array.from({ length: 20 }, (_, index) => `${(index * 7919).toString(36)}-Zk3f9a1c07be44d2${index}`);
  masker.learn(values.map((value) => ['A_TOKEN', value]));
  const chunk = `${LINE.repeat(700)}${values[7]}\n`;
  const began = performance.now();
  for (let done = 0; done < megabytes * 1e6; done += chunk.length)
    if (!masker.mask(chunk).endsWith(']\n')) throw new Error('The secret was not masked');
  return { ms: performance.now() - began, note: '20 secrets' };
}

/** Every line has a secret that is new, as in a dump of a table of tokens. */
async function maskNewSecrets(count: number): Promise<Measurement> {
  const { random } = inventor(1);
  const text = Array.from({ length: count }, () => `api_token: ${random(40)}\n`).join('');
  const began = performance.now();
  if (new Masker().mask(text).match(MASK)?.length !== count) throw new Error('A secret was not masked');
  return { ms: performance.now() - began };
}

async function sandboxedCommands(count: number): Promise<Measurement> {
  const project = createWorkspace({ 'a.txt': 'a' });
  const timeIn = async (mode: string) => {
    const script = Array.from({ length: count }, (_, index) => call('shell', { command: `echo ${index}` }));
    const model = await serveModel([...script, 'done']);
    const { ms, mb } = await timeRun(project, ['-p', 'run', '--mode', mode, ...model.flags()]);
    model.close();
    if (model.results().at(-1) !== String(count - 1)) throw new Error(`${mode} gave ${model.results().at(-1)}`);
    return { ms, mb };
  };
  try {
    const bare = await timeIn('full');
    return { ...(await timeIn('auto')), note: `${Math.round(bare.ms)} ms without the sandbox` };
  } finally {
    project.remove();
  }
}

export const benchmarks: Benchmark[] = [
  { name: 'mask output', size: 600, unit: 'MB', run: maskStream },
  { name: 'mask new secrets', size: 50_000, unit: 'secrets', run: maskNewSecrets },
  { name: 'sandboxed commands', size: 50, unit: 'commands', run: sandboxedCommands },
];
