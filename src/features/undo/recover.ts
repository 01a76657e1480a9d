/** `/recover` and `weft recover`: puts back a version of a file that an undo or a redo replaced or removed. */

import { WeftError } from '../../core/errors.ts';
import { formatBytes } from '../../core/printable.ts';
import { locate } from '../../host/paths.ts';
import type { FeatureContext } from '../../runtime/context.ts';
import { Journal } from './checkpoints/journal.ts';
import { reverse } from './checkpoints/restore.ts';
import { inspect, type PathState, type RawPath, rawPath, sameState, textPath } from './checkpoints/state.ts';
import { shownPath } from './history.ts';
import { phrase } from './phrases.ts';
import type { Recorder } from './recorder.ts';
import { abridged } from './report.ts';

interface Version {
  path: RawPath;
  state: PathState;
}

/**
 * What undo and redo replaced, the latest first. Then follow the other contents that those turns saw and that undo did
 * not put back, such as a save of the user's that the agent went on to change. Each content of a path comes once.
 */
function replacedVersions({ places }: FeatureContext): Version[] {
  const lines = new Journal(places)
    .turns()
    .flatMap(({ lines }) => (lines.some(({ undone }) => undone) ? lines : []))
    .sort((a, b) => b.time - a.time);
  const sides = (reversals: boolean, side: 'before' | 'after'): Version[] =>
    lines
      .flatMap(({ undone, changes }) => ((undone !== undefined) === reversals ? changes : []))
      .flatMap((change) => (change[side]?.content ? { path: change.path, state: change[side] } : []));
  const seen = new Set<string>();
  const isNew = ({ path, state }: Version): boolean => seen.size < seen.add(`${path}\0${state.content}`).size;
  const replaced = sides(true, 'before').filter(isNew);
  // What undo and redo put back is only marked as seen, so that it is not offered below.
  sides(true, 'after').forEach(isNew);
  return [...replaced, ...[...sides(false, 'after'), ...sides(false, 'before')].filter(isNew)];
}

function detailOf({ settings }: FeatureContext, { state }: Version): string {
  return `${new Date(state.mtime).toLocaleString(settings.lang)}, ${formatBytes(state.size)}`;
}

/** `wanted` is a path or a number from the list. Without one, the user picks, or else gets that list as the result. */
export async function recover(
  context: FeatureContext,
  recorder: Recorder,
  wanted: string,
  limit: number,
): Promise<string> {
  const { dialogs, t } = context;
  const versions = replacedVersions(context);
  if (versions.length === 0 && !wanted) return t(phrase('undo.nothing.recover'));
  const options = (): { label: string; detail: string; value: Version }[] =>
    versions.map((value) => ({ label: shownPath(context, value.path), detail: detailOf(context, value), value }));
  if (!wanted && !dialogs) {
    const lines = options().map(({ label, detail }, index) => `${index + 1}. ${label} (${detail})`);
    return [...abridged(lines, limit), t(phrase('undo.recoverUsage'))].join('\n');
  }
  const { path: real, named } = locate(context.places, wanted);
  const version = wanted
    ? (versions.find(({ path }) => path === rawPath(named) || path === rawPath(real)) ?? versions[Number(wanted) - 1])
    : await dialogs?.choose({ title: t(phrase('undo.recoverWhich')), options: options() });
  if (!version && wanted) throw new WeftError(phrase('undo.noVersion', { name: wanted }), 'usage');
  if (!version) return t(phrase('undo.cancelled'));

  const { path, state } = version;
  await recorder.asOwnTurn([textPath(path)], async ({ store }) => {
    const change = { path, before: state, after: inspect(path) };
    await store.saveResults([change]);
    const { applied } = await reverse([change], store, Infinity);
    if (applied.length === 0 && !sameState(change.before, change.after))
      throw new WeftError(phrase('undo.notRecovered', { path: shownPath(context, path) }));
  });
  return t(phrase('undo.recovered', { path: shownPath(context, path) }));
}
