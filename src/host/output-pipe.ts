/** Node gives a child sockets, which Linux cannot open by name: `echo x > /dev/stderr` would fail in any script. */
import { execFileSync } from 'node:child_process';
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { type Platform, tempFolder } from './platform.ts';
import { newId } from './private-files.ts';

const READING = constants.O_RDONLY | constants.O_NONBLOCK;

export interface OutputPipe {
  reader: Socket;
  /** The child's end. Close it once the child has started. */
  writer: number;
}

let available = process.platform === 'linux' || process.platform === 'android';

/** Nothing where sockets do as well, or where `mkfifo` or a temporary folder is missing. */
export function openOutputPipe(platform: Platform): OutputPipe | undefined {
  if (!available) return undefined;
  const path = join(tempFolder(platform), `weft-${newId()}.pipe`);
  try {
    execFileSync(platform.find('mkfifo') ?? '', ['-m', '600', path], { stdio: 'ignore', env: {} });
    const [fd, writer] = [openSync(path, READING), openSync(path, constants.O_WRONLY)];
    rmSync(path);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
  } catch {
    available = false;
    return undefined;
  }
}
