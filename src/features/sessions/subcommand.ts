import { parseChoice } from '../../config/values.ts';
import { WeftError } from '../../core/errors.ts';
import { formatBytes, printable } from '../../core/printable.ts';
import { locate } from '../../host/paths.ts';
import { printError, printLine } from '../../host/stdio.ts';
import type { Invocation } from '../../runtime/subcommand.ts';
import { EXIT } from '../../runtime/subcommand.ts';
import { LogReader } from '../../session/reader.ts';
import { checkVersion, deleteSession, type StoredSession } from '../../session/store.ts';
import { markdownOf, writeExport } from './export.ts';
import { lookUpSession, namedSessions, removeName } from './names.ts';
import { phrase } from './phrases.ts';
import { whenUpdated } from './resume.ts';

const TITLE_CHARS = 70;

function row(session: StoredSession & { name?: string }): string {
  const title = [...(session.name ? `[${session.name}] ${session.title}` : session.title)]
    .slice(0, TITLE_CHARS)
    .join('');
  return `${session.id}  ${whenUpdated(session)}  ${formatBytes(session.bytes).padStart(8)}  ${title}`;
}

export async function run(invocation: Invocation): Promise<number> {
  const { places, t } = await invocation.open();
  const [word = 'list', ...rest] = invocation.words;
  const action = parseChoice('weft sessions', word, ['list', 'export', 'delete']);

  if (action === 'list') {
    const sessions = namedSessions(places.projectData);
    if (sessions.length === 0) printError(t(phrase('session.none')));
    else
      printLine(
        sessions.map((session) => (invocation.has('json') ? JSON.stringify(session) : row(session))).join('\n'),
      );
  } else if (action === 'export') {
    const [id, file] = rest;
    const session = lookUpSession(places.projectData, id);
    checkVersion(session);
    LogReader.read(session.path, (log) => {
      const pieces = markdownOf(log, session.id, t);
      if (file) writeExport(locate(places, file).named, pieces);
      else for (const piece of pieces) process.stdout.write(printable(piece));
    });
    if (file) printError(t(phrase('export.done', { path: file })));
  } else {
    // An empty id, as from an unset shell variable, must not come to mean the latest session.
    if (rest.length === 0 || rest.includes('')) throw new WeftError(phrase('session.whichToDelete'), 'usage');
    const found = rest.map((id) => lookUpSession(places.projectData, id));
    for (const session of new Map(found.map((session) => [session.id, session])).values()) {
      deleteSession(places.projectData, session);
      removeName(places.projectData, session.id);
      printLine(t(phrase('session.deleted', { id: session.id })));
    }
  }
  return EXIT.done;
}
