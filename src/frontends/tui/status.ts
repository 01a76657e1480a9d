import type { Mode } from '../../core/gate.ts';
import { promptTokens } from '../../core/messages.ts';
import { contextUsage } from '../../features/compaction/index.ts';
import type { Phrase } from '../../i18n/index.ts';
import type { App } from '../../runtime/app.ts';
import { phrase } from './phrases.ts';
import { blue, cyan, dim, green, red, type Style, yellow } from './style.ts';
import { clip, oneLine, widthOf } from './text.ts';

const MODE_STYLES: Record<Mode, Style> = { plan: blue, ask: cyan, edit: green, auto: yellow, full: red };
const CROWDED_PERCENT = 80;
/** The rule's ends and the gaps between its parts. */
const DECORATION = 9;

export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  const [unit, suffix] = count < 999_500 ? [1e3, 'k'] : [1e6, 'M'];
  return `${Number((count / unit).toFixed(count < unit * 10 ? 1 : 0))}${suffix}`;
}

/** Shorter than `formatCost`, since the status line is tight. */
function roundedCost(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 3 : 2)}`;
}

/** The rule above the input. A narrow window gets shorter wording, and then a second row. */
export function statusRows(app: App, width: number, words: Phrase[]): string[] {
  if (!app.connected) return [dim('─'.repeat(width))];
  const { provider, id, price: rates } = app.agent.model.info;
  const { usage, cost } = app.ledger.total;
  const { used, window } = contextUsage(app);
  const percent = Math.round((100 * used) / window);
  const tokens = formatTokens(promptTokens(usage) + usage.output);
  const price = cost !== undefined && (cost || rates) ? [roundedCost(cost)] : [];

  const mode = MODE_STYLES[app.mode](app.mode);
  const model = oneLine(`${provider}/${id}${app.agent.thinking ? ` · ${app.agent.thinking}` : ''}`);
  const subject = [mode, ...words.map((word) => oneLine(app.t(word))), dim(model)].join(dim(' · '));
  const long = [
    app.t(phrase('status.context', { percent })),
    app.t(phrase('status.tokens', { tokens })),
    ...price,
  ].join(' · ');
  const short = [`${percent}%`, tokens, ...price].join(' · ');
  const figures = [long, short].find((text) => widthOf(subject + text) + DECORATION <= width);
  const tint = percent >= CROWDED_PERCENT ? yellow : dim;
  const rule = (left: string, right = ''): string =>
    `${dim('──')} ${left} ${dim('─'.repeat(Math.max(0, width - widthOf(left + right) - 4)))}${right}`;
  if (figures) return [rule(subject, ` ${tint(figures)} ${dim('──')}`)];
  return [`   ${clip(subject, width - 3)}`, rule(tint(widthOf(long) + DECORATION <= width ? long : short))];
}
