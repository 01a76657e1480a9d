import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { WeftError } from '../core/errors.ts';
import { readBytes } from '../host/files.ts';
import { realPath } from '../host/paths.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../host/private-files.ts';
import { type Codec, detectCodec, UTF8 } from '../host/text.ts';
import { setValue } from './edit.ts';
import { parseSettings } from './file.ts';
import { parseDocument } from './json-syntax.ts';
import { phrase } from './phrases.ts';
import { inaccessible, MAX_SETTINGS_BYTES } from './read.ts';
import { lock, writeAtomically } from './storage.bundle.ts';

/** `undefined` removes the key. */
export type SettingChange = [keyPath: string[], value: unknown];

/** Waits for longer than the ten seconds after which the lock of a crashed process counts as stale. */
const LOCKING = { realpath: false, retries: { retries: 200, minTimeout: 10, maxTimeout: 100, randomize: true } };

/** A character that the file's encoding lacks is written as a JSON escape. */
function encode(text: string, codec: Codec): Buffer {
  const escaped = text.replace(/[^\0-\x7f]/gu, (character) =>
    codec.decode(codec.encode(character)) === character
      ? character
      : character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
  return Buffer.concat([codec.bom, codec.encode(escaped)]);
}

function faultIn(text: string, file: string): WeftError | undefined {
  try {
    parseSettings(text, file);
    return undefined;
  } catch (error) {
    return inaccessible(file, error);
  }
}

async function rewrite(target: string, shown: string, changes: SettingChange[]): Promise<void> {
  const bytes = readBytes(target, MAX_SETTINGS_BYTES) ?? Buffer.alloc(0);
  const codec = (await detectCodec(bytes)) ?? UTF8;
  const before = codec.decode(bytes.subarray(codec.bom.length));
  // A file whose value is not an object cannot be edited, and `parseSettings` throws the error that says so.
  if (parseDocument(before, shown)?.type !== 'object') parseSettings(before, shown);
  const after = changes.reduce((text, [path, value]) => setValue(text, path, value), before);
  // Removing a wrong key is a step towards a right file, even while others remain.
  const mends = changes.every(([, value]) => value === undefined) && faultIn(before, shown);
  const fault = mends ? undefined : faultIn(after, shown);
  if (fault)
    throw (
      faultIn(before, shown) ??
      new WeftError(phrase('config.rejected', { detail: fault.phrase.params?.detail ?? '' }), 'usage')
    );
  if (after !== before) writeAtomically(target, encode(after, codec), { mode: PRIVATE_FILE });
}

/** Changes a settings file under a lock and in one step, keeping its comments, its encoding and any link to it. */
export async function updateSettings(path: string, changes: SettingChange[]): Promise<void> {
  try {
    const target = realPath(path);
    // The lock would take a read-only folder for a busy one, and wait.
    accessSync(makePrivateFolder(dirname(target)), constants.W_OK);
    const release = await lock(target, LOCKING);
    await rewrite(target, path, changes).finally(release);
  } catch (error) {
    throw inaccessible(path, error);
  }
}
