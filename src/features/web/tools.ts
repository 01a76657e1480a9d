/** The web tools as the model and the gate see them. The work behind them loads on first use. */

import { runUnlogged } from '../../core/calls.ts';
import { defineTool, objectSchema, type Tool } from '../../core/tool.ts';
import type { Audience, Surroundings } from '../../runtime/context.ts';
import type { FetchHost } from './fetch.ts';
import { phrase } from './phrases.ts';
import { parseWebUrl } from './url.ts';

/** `hops` counts the redirects that led to this call. */
export function fetchTool(host: FetchHost, hops = 0): Tool {
  return defineTool<{ url: string; offset?: number }>({
    name: 'web_fetch',
    description: 'Read a web page as Markdown.',
    lean: 'omitted',
    parameters: objectSchema({ url: { type: 'string' }, offset: { type: 'integer', minimum: 0 } }, ['url']),
    prepare({ url, offset = 0 }, context) {
      const target = parseWebUrl(url);
      return {
        effects: [{ kind: 'host', host: target.host }],
        subject: target.href,
        preview: () => ({ type: 'text', text: target.href }),
        async run() {
          const { fetchPage, pagePart } = await import('./fetch.ts');
          const found = await fetchPage(host, { target, hops }, context.turn.signal, offset > 0);
          if ('text' in found) return pagePart(found, offset, host.outputs.limit());
          const args = { url: found.target.href, offset };
          const call = { type: 'call', id: context.id, name: 'web_fetch', args } as const;
          const output = await runUnlogged(context, call, fetchTool(host, found.hops));
          const redirected = output.ok === false && hops === 0 ? `Redirected to ${args.url}\n` : '';
          return { ...output, text: redirected + output.text };
        },
      };
    },
  });
}

export function searchTool(host: Surroundings & Audience): Tool {
  return defineTool<{ query: string }>({
    name: 'web_search',
    description: 'Search the web.',
    lean: 'omitted',
    parameters: objectSchema({ query: { type: 'string', minLength: 1 } }, ['query']),
    async prepare({ query }, { turn }) {
      const service = (await import('./services.ts')).chooseService(host.settings.search ?? {}, host.platform.env);
      const address = new URL(service.baseUrl).host;
      return {
        effects: [{ kind: 'host', host: address }],
        subject: `${query} (${service.name})`,
        preview: () => ({
          type: 'text',
          text: host.t(phrase('web.searchVia', { service: service.name, address, query })),
        }),
        async run() {
          const { search } = await import('./search.ts');
          return { text: await search(host.http, service, query, turn.signal), brief: phrase('web.searched') };
        },
      };
    },
  });
}
