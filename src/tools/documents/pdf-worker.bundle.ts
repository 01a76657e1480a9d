import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { brotliDecompressSync } from 'node:zlib';
import { getDocumentProxy } from 'unpdf';

export interface PdfJob {
  bytes: Uint8Array;
  first: number;
  count: number;
  /** No further page is read once the text is this long. */
  chars: number;
}

export interface PdfPages {
  pages: string[];
  total: number;
}

/** Chinese, Japanese and Korean fonts often name a standard character map, without which their text is left out. */
class CharacterMaps {
  #maps: Record<string, string> | undefined;

  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const packed = join(__dirname, 'character-maps.json.br');
    this.#maps ??= JSON.parse(brotliDecompressSync(readFileSync(packed)).toString()) as Record<string, string>;
    const map = this.#maps[filename];
    if (!map) throw new Error(`There is no ${filename}`);
    return new Uint8Array(Buffer.from(map, 'latin1'));
  }
}

async function extract({ bytes, first, count, chars }: PdfJob): Promise<PdfPages> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, BinaryDataFactory: CharacterMaps });
  const pages: string[] = [];
  const last = Math.min(pdf.numPages, first + count - 1);
  for (let [number, length] = [first, 0]; number <= last && length < chars; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    pages.push(text);
    length += text.length;
  }
  return { pages, total: pdf.numPages };
}

// The library's errors are not real ones, and would lose their message on the way out of the thread.
void extract(workerData).then(
  (result) => parentPort?.postMessage(result),
  ({ message }: { message: string }) => Promise.reject(new Error(message)),
);
