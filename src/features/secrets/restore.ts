/**
 * Keeps the model from writing a mask where the real value belongs. In an edit or a write, a mask turns back into its
 * value if the file holds that value already. A value that was found outside the secret files, such as a key in code,
 * may also be moved into one. A secret from the user's own message may go into any call.
 */
import { mapStrings, type ToolCall } from '../../core/messages.ts';
import { readText } from '../../host/files.ts';
import { locate, type Places } from '../../host/paths.ts';
import { isSecretFile } from '../../policy/sensitive.ts';
import { LOOSE_MASK, type Masker } from './masker.ts';

const MAX_FILE_BYTES = 128_000_000;

function firstMask(args: unknown): string | undefined {
  let found: string | undefined;
  mapStrings(args, (text) => {
    found ??= text.match(LOOSE_MASK)?.[0];
    return text;
  });
  return found;
}

function refusal(mask: string, remedy: string): Error {
  return new Error(`Not run: ${mask} is a mask for a secret, not its value. ${remedy}`);
}

/** Refuses a call that holds a mask, where weft cannot tell what would be done with the real value. */
export function refuseMasks(args: unknown): void {
  const mask = firstMask(args);
  if (mask) throw refusal(mask, 'Refer to the variable by name, or use edit on the file that holds it.');
}

export async function restoreMasks(asked: ToolCall, masker: Masker, places: Places): Promise<ToolCall> {
  const call = { ...asked, args: masker.withGiven(asked.args) };
  if (call.name === 'shell' || call.name === 'job') refuseMasks(call.args);
  const { path } = call.args;
  if ((call.name !== 'edit' && call.name !== 'write') || typeof path !== 'string' || !firstMask(call.args)) return call;

  const target = locate(places, path).path;
  const text = (await readText(target, MAX_FILE_BYTES).catch(() => undefined)) ?? '';
  const valueBehind = masker.valuesIn(text);
  const restore = (mask: string): string => {
    const moved = isSecretFile(target) ? masker.looseValue(mask) : undefined;
    const value = valueBehind(mask) ?? (text.includes(mask) ? mask : moved);
    if (value !== undefined) return value;
    throw refusal(
      mask,
      `${path} does not hold that secret. Quote a mask exactly, use a placeholder or the variable's name, or copy the file with a command.`,
    );
  };
  return { ...call, args: mapStrings(call.args, (argument) => argument.replace(LOOSE_MASK, restore)) };
}
