import type { LookupFunction } from 'node:net';
import type { ToolOutput } from '../../core/tool.ts';
import { isOpenlyLocal, publicOnly } from '../../host/addresses.ts';
import type { HttpClient } from '../../host/http.ts';
import type { OutputPolicy } from '../../host/spool.ts';
import { cachedPage, cachePage, type Page, secondsToKeep } from './cache.ts';
import { download } from './download.ts';
import { readablePage, untrusted } from './page.ts';
import { phrase } from './phrases.ts';
import { parseWebUrl } from './url.ts';

const MAX_REDIRECTS = 10;
const PAGE_CHARS = 20_000;
const ERROR_CHARS = 1000;
/** Room for the fence and the line about the next page. */
const FRAME_CHARS = 500;
const REDIRECTS = [301, 302, 303, 307, 308];
const ACCEPT = 'text/markdown, text/html;q=0.9, */*;q=0.8';

export interface FetchHost {
  http: HttpClient;
  outputs: Pick<OutputPolicy, 'limit' | 'mask'>;
  cacheFolder: string;
  /** Resolves names; the system's resolver by default. */
  resolve?: LookupFunction;
}

/** A redirect to another host, which needs a verdict of its own. */
export interface Elsewhere {
  target: URL;
  /** The number of redirects so far. */
  hops: number;
}

export async function fetchPage(
  { http, outputs, cacheFolder, resolve }: FetchHost,
  { target: first, hops: earlier }: Elsewhere,
  signal: AbortSignal,
  laterPart = false,
): Promise<Page | Elsewhere> {
  const local = isOpenlyLocal(first);
  // A local server is usually the program under work, and changes with each edit. Only the parts of one page must agree.
  const cached = local && !laterPart ? undefined : cachedPage(cacheFolder, first);
  if (cached) return cached;

  for (let url = first, hops = earlier; hops <= MAX_REDIRECTS; ) {
    const lookup = local ? undefined : publicOnly(url, resolve);
    const answer = await download(http, { url: url.href, headers: { accept: ACCEPT }, signal, lookup });
    const { status, headers } = answer;
    if (REDIRECTS.includes(status) && headers.location) {
      // Node reads header bytes as Latin-1; servers send UTF-8.
      url = parseWebUrl(Buffer.from(headers.location, 'latin1').toString(), url);
      hops++;
      if (!local && isOpenlyLocal(url))
        throw new Error(`${first.host} redirects to the private address ${url.host}, which was not followed.`);
      if (url.host !== first.host) return { target: url, hops };
    } else if (status >= 300) {
      const said = answer.body.length > 0 && (await readablePage(answer, url).catch(() => ''));
      throw new Error(
        `${url.href} answered HTTP ${status}.${said ? `\n${untrusted(said.slice(0, ERROR_CHARS))}` : ''}`,
      );
    } else {
      const page = { url: outputs.mask(url.href), text: outputs.mask(await readablePage(answer, url)) };
      cachePage(cacheFolder, first, page, secondsToKeep(headers['cache-control'] ?? ''));
      return page;
    }
  }
  throw new Error(`Gave up after ${MAX_REDIRECTS} redirects.`);
}

/** The part of the page from `offset` that fits one result, ending at a line break where there is one. */
export function pagePart({ url, text }: Page, offset: number, limit: number): ToolOutput {
  if (offset >= text.length) throw new Error(`The page has only ${text.length} characters.`);
  let part = text.slice(offset, offset + Math.max(FRAME_CHARS, Math.min(PAGE_CHARS, limit - FRAME_CHARS - url.length)));
  if (offset + part.length < text.length) part = part.replace(/(?<=\n)[^\n]{0,400}$|[\ud800-\udbff]$/, '');
  const end = offset + part.length;
  const more =
    end < text.length ? `\n[Characters ${offset}-${end} of ${text.length}. For more, use offset=${end}.]` : '';
  return {
    text: `${url}\n${untrusted(part)}${more}`,
    brief: phrase('web.read', { count: part.length, total: text.length }),
  };
}
