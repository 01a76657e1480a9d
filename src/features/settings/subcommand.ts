import { settingProblem } from '../../config/file.ts';
import { masked, settingLines } from '../../config/mask.ts';
import { type Settings, userSettingsPath } from '../../config/settings.ts';
import { updateSettings } from '../../config/update.ts';
import { parseChoice, parseCount } from '../../config/values.ts';
import { attempt, WeftError } from '../../core/errors.ts';
import { findPlaces, workingFolder } from '../../host/paths.ts';
import { printError, printLine } from '../../host/stdio.ts';
import { translate } from '../../i18n/index.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { phrase } from './phrases.ts';

const WORD_COUNTS = { get: 1, set: 2, unset: 1, list: 0, path: 0 };
const ACTIONS = Object.keys(WORD_COUNTS) as (keyof typeof WORD_COUNTS)[];

/** The settings in effect, without what weft has worked out from them. */
function shown({
  trusted,
  trustedParts,
  extensions,
  misnamed,
  claude,
  dotenvKeys,
  withheld,
  untrustedDeny,
  providers,
  ...others
}: Settings): object {
  const own = Object.entries(providers).map(([name, { apiKeySource, spareKey, ...fields }]) => [name, fields]);
  return { ...others, providers: Object.fromEntries(own) };
}

function reject(path: string[], value: unknown): void {
  const detail = settingProblem(path, value);
  if (detail) throw new WeftError(phrase('config.rejected', { detail }), 'usage');
}

/** The first reading that the setting accepts: text, JSON, a count such as `256k`, or a list of one. */
function readValue(path: string[], text: string): unknown {
  const readers = [
    () => text,
    () => JSON.parse(text),
    () => parseCount('', text),
    () => (text.startsWith('[') ? text : [text]),
  ];
  const readings = readers.flatMap((read): unknown[] => attempt(() => [read()]) ?? []);
  const value = readings.find((reading) => !settingProblem(path, reading));
  if (value === undefined) reject(path, readings[1] ?? text);
  return value;
}

async function get(invocation: Invocation, path: string[]): Promise<number> {
  const { settings, t } = await invocation.open();
  const step = (parent: unknown, key: string): unknown =>
    Object.hasOwn(parent ?? {}, key) ? (parent as never)[key] : undefined;
  const value = masked(path.reduce(step, shown(settings)), path);
  if (value === undefined) {
    reject(path, undefined);
    printError(t(phrase('config.notSet', { key: path.join('.') })));
    return EXIT.error;
  }
  printLine(typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  return EXIT.done;
}

export async function run(invocation: Invocation): Promise<number> {
  const [word = 'list', ...rest] = invocation.words;
  const action = parseChoice('weft config', word, ACTIONS);
  if (rest.length !== WORD_COUNTS[action]) throw new WeftError(phrase('config.usage'), 'usage');
  const [key = '', text = ''] = rest;
  const path = key.split('.');
  const file = userSettingsPath(findPlaces(workingFolder(), process.env));

  if (action === 'get') return get(invocation, path);
  if (action === 'path') printLine(file);
  else if (action === 'list') printLine(settingLines(shown((await invocation.open()).settings)).join('\n'));
  else {
    // Opening sets the language. It may fail, because `set` and `unset` must work on a broken file in order to mend it.
    const readable = await invocation.open().catch(() => undefined);
    if (action === 'unset' && readable) reject(path, undefined);
    const value = action === 'set' ? readValue(path, text) : undefined;
    await updateSettings(file, [[path, value]]);
    printLine(
      action === 'set'
        ? settingLines(value, path).join('\n')
        : translate(phrase('config.removed', { key }), invocation.lang),
    );
  }
  return EXIT.done;
}
