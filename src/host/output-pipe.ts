/** Node gives a child sockets, which Linux cannot open by name: `echo x > /dev/stderr` would fail in any script. */

import { execFileSync } from 'node:child_process';
import { constants, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { type Platform, tempFolder } from './platform.ts';
import { newId } from './private-files.ts';

const PIPES_PER_BATCH = 16;
const READING = constants.O_RDONLY | constants.O_NONBLOCK;

export interface OutputPipe {
  reader: Socket;
  /** The child's end. Close it once the child has started. */
  writer: number;
}

let available = process.platform === 'linux' || process.platform === 'android';

/** The reading ends of pipes that no command has had yet. */
const unused: number[] = [];

/** Starting `mkfifo` takes as long as a short command does, so one run makes many. Each is used only once. */
function makePipes(platform: Platform): number[] {
  const paths = Array.from({ length: PIPES_PER_BATCH }, () => join(tempFolder(platform), `weft-${newId()}.pipe`));
  try {
    execFileSync(platform.find('mkfifo') ?? '', ['-m', '600', ...paths], { stdio: 'ignore', env: {} });
    return paths.map((path) => openSync(path, READING));
  } finally {
    for (const path of paths) attempt(() => unlinkSync(path));
  }
}

/** Nothing where sockets do as well, or where `mkfifo`, `/proc` or a temporary folder is missing. */
export function openOutputPipe(platform: Platform): OutputPipe | undefined {
  if (!available) return undefined;
  try {
    if (unused.length === 0) unused.push(...makePipes(platform));
    const fd = unused.pop() as number;
    const writer = openSync(`/proc/self/fd/${fd}`, constants.O_WRONLY);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
  } catch {
    available = false;
    return undefined;
  }
}
