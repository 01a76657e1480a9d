import { isJsonObject, type JsonObject, parseJson } from '../../core/messages.ts';
import { type HttpClient, readBody } from '../../host/http.ts';
import { withTimeLimit } from '../../host/time-limit.ts';

const LIMIT_S = 30;
const MAX_ANSWER_BYTES = 1_000_000;

/** One request to a sign-in service. `fields` go as a form or as JSON, according to their type. */
export function post(
  http: HttpClient,
  url: string,
  fields: URLSearchParams | JsonObject,
): Promise<{ status: number; answer: JsonObject }> {
  const isForm = fields instanceof URLSearchParams;
  const headers = {
    accept: 'application/json',
    'content-type': isForm ? 'application/x-www-form-urlencoded' : 'application/json',
  };
  const body = [Buffer.from(isForm ? fields.toString() : JSON.stringify(fields))];
  return withTimeLimit(LIMIT_S, async (signal) => {
    const response = await http.send({ url, method: 'POST', headers, body, signal });
    const answer = parseJson((await readBody(response, MAX_ANSWER_BYTES)).toString());
    return { status: response.statusCode ?? 0, answer: isJsonObject(answer) ? answer : {} };
  });
}

/** Only the fields that describe an error, since the others may hold a token. */
export function errorIn({ error, error_description: description }: JsonObject, status: number): string {
  return String(description ?? (isJsonObject(error) ? (error.message ?? error.code) : error) ?? `HTTP ${status}`);
}
