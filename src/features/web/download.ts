/** One HTTP exchange, bounded in time and in unpacked size. */
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { HttpClient, HttpRequest } from '../../host/http.ts';
import { readBody } from '../../host/http.ts';
import { NetworkError } from '../../host/network-errors.ts';

export const MAX_BODY_BYTES = 5_000_000;
const TIMEOUT_S = 30;

export interface Download {
  status: number;
  headers: IncomingHttpHeaders;
  /** At most `MAX_BODY_BYTES`; the rest is never read. */
  body: Buffer;
}

function unpacked(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  if (response.headers.location || response.statusCode === 204 || !/^(br|(x-)?gzip|deflate)$/.test(encoding))
    return response;
  // A failure of either stream reaches the reader through the last one.
  return pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

export async function download(http: HttpClient, request: HttpRequest & { signal: AbortSignal }): Promise<Download> {
  const { host } = new URL(request.url);
  const timeout = AbortSignal.timeout(TIMEOUT_S * 1000);
  try {
    const response = await http.send({
      ...request,
      headers: { 'accept-encoding': 'gzip, br', ...request.headers },
      signal: AbortSignal.any([request.signal, timeout]),
    });
    const body = await readBody(unpacked(response), MAX_BODY_BYTES);
    return { status: response.statusCode ?? 0, headers: response.headers, body };
  } catch (error) {
    if (timeout.aborted) throw new Error(`${host} did not finish answering within ${TIMEOUT_S} s.`);
    // A certificate problem comes with a remedy; the others' remedies speak of model providers.
    if (error instanceof NetworkError && error.stage === 'setup') throw error;
    const detail = error instanceof NetworkError ? error.detail : (error as Error).message;
    throw new Error(`Could not read from ${host}: ${detail}.`);
  }
}
