import { join } from 'node:path';
import { findPlaces, workingFolder } from '../../host/paths.ts';
import { printLine } from '../../host/stdio.ts';
import { translate } from '../../i18n/index.ts';
import type { OpenedContext } from '../../runtime/context.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { examine, type Finding } from './examine.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✗' };
const TOPIC_COLUMNS = 8;
/** The password and the query values of an address that an error quotes. The placeholder `password@` is left alone. */
const IN_ADDRESS = /(?<=:)(?!password@)[^\s:/]+(?=@)|(?<=[?&][\w-]+=)[^\s&"]+/g;

/** Settings that cannot be read are one finding among the others, so the rest is examined without them. */
function openWithDefaults(invocation: Invocation): Promise<OpenedContext> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('WEFT_')));
  const absent = join(findPlaces(workingFolder(), process.env).home, 'defaults');
  return invocation.open({ env: { ...env, WEFT_HOME: absent }, overrides: { lang: invocation.lang } });
}

export async function run(invocation: Invocation): Promise<number> {
  let settingsError: unknown;
  const [provider] = invocation.words;
  const context = await invocation
    .open(provider ? { overrides: { ...invocation.overrides(), provider } } : {})
    .catch((error: unknown) => {
      settingsError = error;
      return openWithDefaults(invocation);
    });
  const examineAll = async (): Promise<Finding[]> => {
    const offline = await examine(context, settingsError);
    if (!invocation.has('live') || !context.connected) return offline;
    return [...offline, ...(await (await import('./live.ts')).examineLive(context))];
  };
  const findings = await examineAll().finally(() => context.close());
  for (const { topic, level, text: said } of findings) {
    const text = context.mask(translate(said, invocation.lang).replace(IN_ADDRESS, '***'));
    if (invocation.has('json')) printLine(JSON.stringify({ type: 'finding', topic, level, text }));
    else printLine(`${MARKS[level]} ${topic.padEnd(TOPIC_COLUMNS)}${text.replaceAll('\n', ' ')}`);
  }
  return findings.some(({ level }) => level === 'problem') ? EXIT.error : EXIT.done;
}
