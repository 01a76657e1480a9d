/** Bytes to text and back. The encoding libraries load only for bytes that are not UTF-8. */
import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { localeLanguage } from '../i18n/index.ts';

export interface Codec {
  name: string;
  /** The byte order mark that precedes the text, if any. */
  bom: Buffer;
  /** The encoding is a guess from too little text to be trusted for writing. */
  doubtful?: true;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** For bytes that arrive in pieces. */
  decoder(): { write(bytes: Buffer): string };
}

const SAMPLE_BYTES = 64 * 1024;
/** From this many bytes beyond ASCII on, the detector's word is taken. */
const CONVINCING_BYTES = 24;
const UTF8_SAMPLE_BYTES = 4_000_000;
const NO_BOM = Buffer.alloc(0);
const MARKS: [encoding: string, bom: Buffer][] = [
  ['UTF-8', Buffer.from([0xef, 0xbb, 0xbf])],
  ['UTF-32LE', Buffer.from([0xff, 0xfe, 0, 0])],
  ['UTF-16LE', Buffer.from([0xff, 0xfe])],
  ['UTF-16BE', Buffer.from([0xfe, 0xff])],
];
/** The detector takes a top-level domain as its hint of what is likely. */
const DOMAINS = { en: 'com', zh: 'cn', ja: 'jp', pt: 'br' };

/** Runs of everyday characters. The detector misjudges a file that has only a few words of them. */
const EVERYDAY_WORDS: [encoding: string, bytes: RegExp][] = [
  ['Shift_JIS', /(?:[\x81-\x83\x88-\x98][\x40-\x7e\x80-\xfc]){2,}/g],
  ['GBK', /(?:[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]){2,}/g],
];

export const UTF8: Codec = {
  name: 'UTF-8',
  bom: NO_BOM,
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
  decoder: () => new StringDecoder(),
};

/** UTF-8 if no such encoding is known. */
export async function codecNamed(name: string, bom: Buffer = NO_BOM): Promise<Codec> {
  if (/^utf-?8$/i.test(name)) return { ...UTF8, bom };
  const { iconv } = await import('./encodings.bundle.ts');
  if (!iconv.encodingExists(name)) return UTF8;
  return {
    name,
    bom,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, name)),
    decoder: () => iconv.getDecoder(name, { stripBOM: false }),
  };
}

function highBytes(bytes: string): number {
  return bytes.replace(/[\0-\x7f]+/g, '').length;
}

/** The encoding in which the bytes are mostly everyday Chinese or Japanese words, if there is one. */
function everydayEncoding(bytes: string): string | undefined {
  return EVERYDAY_WORDS.find(([, words]) => highBytes(bytes.replace(words, '')) <= highBytes(bytes) / 4)?.[0];
}

function secondGuess(bytes: string, guess: string): string {
  // With no accented word in it, the text has only signs such as © and £, which the detector takes for Š and Ł.
  if (/8859-2|1250/.test(guess) && !/[A-Za-z][\x80-\xff]|[\x80-\xff][A-Za-z]/.test(bytes)) return 'windows-1252';
  // Signs that stand alone before a letter, as in `µs` and `°C`, can also be read as Chinese or Korean characters.
  if (/Big5|GBK|EUC|JIS/.test(guess) && !/[\x80-\x9f]|[\x80-\xff]{2}/.test(bytes)) return 'windows-1252';
  const unlikely =
    guess === 'EUC-JP' ? localeLanguage(process.env) !== 'ja' : guess === 'EUC-KR' && highBytes(bytes) <= 8;
  return ((unlikely || /^(windows|ISO|IBM|KOI|GBK)/.test(guess)) && everydayEncoding(bytes)) || guess;
}

/** A short text is convincing only if it has whole words that fit the encoding. */
function isConvincing(bytes: string, encoding: string): boolean {
  if (highBytes(bytes) >= CONVINCING_BYTES || everydayEncoding(bytes) === encoding) return true;
  return encoding === 'windows-1252' && (bytes.match(/[A-Za-z][\xc0-\xff]|[\xc0-\xff][a-z]/g)?.length ?? 0) >= 2;
}

/** UTF-8 with a few stray bytes is still UTF-8, because other encodings seldom form a valid sequence. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const foreign = bytes.toString().replace(/[\0-\x7f]+/g, '');
  const valid = foreign.replaceAll('\ufffd', '').length;
  const stray = foreign.length - valid;
  return stray === 1 ? valid > 0 : valid > 2 * stray;
}

/** Resolves with nothing for binary data. */
export async function detectCodec(bytes: Buffer): Promise<Codec | undefined> {
  const mark = MARKS.find(([, bom]) => bom.equals(bytes.subarray(0, bom.length)));
  if (mark) return codecNamed(...mark);
  if (bytes.subarray(0, 8192).includes(0)) return undefined;
  if (isUtf8(bytes)) return UTF8;

  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 256);
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  if (isDamagedUtf8(bytes.subarray(start, start + UTF8_SAMPLE_BYTES))) return UTF8;

  const detector = (await import('./encodings.bundle.ts')).EncodingDetector.new();
  detector.feed(sample, start + SAMPLE_BYTES >= bytes.length);
  const name = detector.guess(DOMAINS[localeLanguage(process.env)], false);
  detector.free();
  const sampled = sample.toString('latin1');
  const codec = await codecNamed(secondGuess(sampled, name));
  return isConvincing(sampled, codec.name) ? codec : { ...codec, doubtful: true };
}

/** The text of a file in whatever encoding it was saved, without its byte order mark; nothing for binary data. */
export async function decodeText(bytes: Buffer): Promise<string | undefined> {
  const codec = await detectCodec(bytes);
  return codec?.decode(bytes.subarray(codec.bom.length));
}
