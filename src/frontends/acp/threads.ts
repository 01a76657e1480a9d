/** An editor knows a thread by its first session's id, while `/clear`, `/fork` and `/resume` move it to another. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { openSession } from '../../features/sessions/index.ts';
import { readRecord, replacePrivateFile } from '../../host/records.ts';
import type { App } from '../../runtime/app.ts';
import { sessionPath } from '../../session/store.ts';

function recordPath({ places }: App, thread: string): string {
  return join(places.projectData, 'threads', `${encodeURIComponent(thread)}.json`);
}

export function recordThread(app: App, thread: string): void {
  const path = recordPath(app, thread);
  if (app.session.id === thread && !existsSync(path)) return;
  replacePrivateFile(path, JSON.stringify({ version: 1, session: app.session.id }));
}

export async function openThread(app: App, thread: string): Promise<void> {
  const moved = readRecord<{ session: string }>(recordPath(app, thread), 1).session;
  // A session in which nothing was asked is not stored.
  if (!moved || existsSync(sessionPath(app.places.projectData, moved))) await openSession(app, moved ?? thread);
  else recordThread(app, thread);
}
