/** What `edit` and `write` share: open a text file, splice its bytes, and save only what was approved. */

import { isUtf8 } from 'node:buffer';
import { diffText } from '../../core/diff.ts';
import { CallError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import type { Action, FileChange, PlannedFiles, ToolOutput } from '../../core/tool.ts';
import { withFileLock } from '../../host/file-lock.ts';
import { createFile, overwriteFile, readBytes, statFile } from '../../host/files.ts';
import { displayPath, locate, type Places } from '../../host/paths.ts';
import { type Codec, detectCodec } from '../../host/text.ts';
import { applyReplacements, planRewrite, type Replacement } from './match.ts';

const MAX_EDITABLE_BYTES = 128_000_000;
const WRITABLE = 0o222;

export interface TextFile {
  bytes: Buffer;
  codec: Codec;
  text: string;
  /** This is what earlier calls of the same reply will make of the file, not what is on the disk. */
  planned?: boolean;
}

export interface Target {
  path: string;
  shown: string;
}

export interface Outcome {
  text: string;
  /** How many of the file's first bytes stay. */
  kept: number;
  /** All that follows them. */
  bytes: Buffer;
  /** Called once the bytes are saved; returns the model's result. */
  saved(): string;
}

async function openText({ path, shown }: Target, planned?: Buffer): Promise<TextFile | undefined> {
  const bytes = planned ?? readBytes(path, MAX_EDITABLE_BYTES, shown);
  if (!bytes) return undefined;
  // The system would let root write it, but the missing permission still says what its owner wants.
  if (((statFile(path)?.mode ?? WRITABLE) & WRITABLE) === 0)
    throw new Error(
      `${shown} is read-only, so it was not changed. If the user wants it changed, make it writable first.`,
    );
  const codec = await detectCodec(bytes);
  if (!codec) throw new Error(`${shown} is a binary file, which edit and write do not change.`);
  return { bytes, codec, text: codec.decode(bytes.subarray(codec.bom.length)), planned: planned !== undefined };
}

/** Maps rising text offsets to byte offsets. It realigns at each line, so damaged bytes elsewhere do no harm. */
function byteOffsets({ bytes, codec, text }: TextFile, soundUtf8: boolean): (offset: number) => number {
  const realign = !soundUtf8 && codec.encode('\n').length === 1;
  let [character, byte, newline] = [0, codec.bom.length, realign ? text.indexOf('\n') : -1];
  return (offset) => {
    for (; newline >= 0 && newline < offset; newline = text.indexOf('\n', character))
      [character, byte] = [newline + 1, bytes.indexOf(0x0a, byte) + 1];
    const passed = text.slice(character, offset);
    byte += soundUtf8 ? Buffer.byteLength(passed) : codec.encode(passed).length;
    character = offset;
    return byte;
  };
}

/** A character that the file already has keeps its bytes whichever encoding is right. Any other could be written wrongly. */
function refuseNewCharacters({ codec, text: present }: TextFile, added: string, shown: string): void {
  const character = added.match(/[^\0-\x7f]/gu)?.find((one) => !present.includes(one));
  if (character)
    throw new Error(
      `${shown} is not UTF-8, and has too little text to be sure of its encoding (perhaps ${codec.name}), so ${JSON.stringify(character)} was not written. Nothing was changed; use ASCII or an escape, or ask the user which encoding it is and convert it with a command.`,
    );
}

/** Every byte outside the replacements stays as it is, even one that would not survive decoding. */
export function splice(file: TextFile, replacements: Replacement[], shown: string): Omit<Outcome, 'saved'> {
  const { codec } = file;
  // Only there do text and bytes map one to one, so that the result needs no decoding to be trusted.
  const soundUtf8 = codec.name === 'UTF-8' && isUtf8(file.bytes);
  const byteAt = byteOffsets(file, soundUtf8);
  const pieces: Buffer[] = [];
  const kept = Math.min(byteAt(replacements[0]?.start ?? 0), file.bytes.length);
  let copied = kept;
  for (const { start, end, text } of replacements) {
    if (codec.doubtful) refuseNewCharacters(file, text, shown);
    const encoded = codec.encode(text);
    if (codec.decode(encoded) !== text) {
      const character = [...text].find((one) => codec.decode(codec.encode(one)) !== one);
      throw new Error(
        `${JSON.stringify(character)} is not encodable in ${codec.name}, the encoding of ${shown}. Nothing was changed; use an escape or another character.`,
      );
    }
    pieces.push(file.bytes.subarray(copied, byteAt(start)), encoded);
    copied = byteAt(end);
  }
  const bytes = Buffer.concat([...pieces, file.bytes.subarray(copied)]);
  const text = applyReplacements(file.text, replacements);
  if (!soundUtf8 && codec.decode(Buffer.concat([file.bytes.subarray(codec.bom.length, kept), bytes])) !== text)
    throw new Error(`${shown} has bytes on that line that are not valid ${codec.name}. Nothing was changed.`);
  return { text, kept, bytes };
}

/** The file as it is once the outcome is saved. */
export function withOutcome(file: TextFile, { text, kept, bytes }: Omit<Outcome, 'saved'>): TextFile {
  return { codec: file.codec, text, bytes: Buffer.concat([file.bytes.subarray(0, kept), bytes]) };
}

export function differs(file: TextFile, { kept, bytes }: Pick<Outcome, 'kept' | 'bytes'>): boolean {
  return !bytes.equals(file.bytes.subarray(kept));
}

/** The whole of a file, new or old, as this text. An old file keeps its encoding and its line endings. */
export function rewrite(file: TextFile | undefined, content: string, shown: string): Omit<Outcome, 'saved'> {
  const text = content.replace(/^\ufeff/, '');
  return file ? splice(file, planRewrite(file.text, text), shown) : { text, kept: 0, bytes: Buffer.from(content) };
}

function amendment(shown: string, before: string | undefined, proposed: string, applied: string): string {
  return before === undefined
    ? `The user amended ${shown} before it was created. It differs from your text by:\n${diffText(proposed, applied)}`
    : `The user cut down or amended your change to ${shown}. Do not put back what they left out. Exactly this was applied:\n${diffText(before, applied) || '(nothing)'}`;
}

/** `argsFor` gives the arguments, besides the path, with which the tool would turn one text into the other. */
export function changeAction(
  places: Places,
  written: string,
  argsFor: (before: string, after: string) => JsonObject,
  plan: (file: TextFile | undefined, target: Target) => Outcome,
  previewed?: FileChange,
): Action {
  const located = locate(places, written);
  const target = { path: located.path, shown: displayPath(places.cwd, located.named) };

  async function compute(planned?: PlannedFiles): Promise<[TextFile | undefined, Outcome, FileChange]> {
    const file = await openText(target, planned?.get(target.path));
    const outcome = plan(file, target);
    return [file, outcome, { type: 'change', path: target.shown, before: file?.text, after: outcome.text }];
  }

  return {
    effects: [
      { kind: 'read', ...located },
      { kind: 'write', ...located },
    ],
    subject: target.shown,
    async preview(planned) {
      const [file, outcome, view] = await compute(planned);
      planned?.set(target.path, file ? withOutcome(file, outcome).bytes : outcome.bytes);
      previewed = view;
      return view;
    },
    amend(text) {
      const amended: typeof plan = (file, { shown }) => {
        const changed = rewrite(file, text, shown);
        return { ...changed, saved: () => amendment(shown, file?.text, previewed?.after ?? '', changed.text) };
      };
      return {
        action: changeAction(places, written, argsFor, amended, previewed),
        args: { path: written, ...argsFor(previewed?.before ?? '', text) },
      };
    },
    locked: (task, signal) => withFileLock(places.home, target.path, task, signal),
    async run(): Promise<ToolOutput> {
      const [file, outcome, view] = await compute();
      if (locate(places, written).path !== target.path || (previewed && previewed.before !== view.before)) {
        throw new CallError(
          'stale',
          `${target.shown} changed after this call was approved, so nothing was written. Read it again.`,
        );
      }
      if (!file) createFile(target.path, outcome.bytes);
      else if (differs(file, outcome)) overwriteFile(target.path, outcome.bytes, outcome.kept);
      return { text: outcome.saved(), view };
    },
  };
}
