/** Has ripgrep narrow a large tree down to the files that may match. Weft's own matcher and ignore rules then decide. */
import { execFile } from 'node:child_process';
import { NEVER_ENTERED } from '../../host/walk.ts';
import type { Sieve } from './sieve.ts';

export interface Narrowing {
  folder: string;
  sieve: Sieve;
  /** A glob that every wanted file's name matches, if one is known. */
  names?: string;
  /** Paths from the folder that are known to be ignored. */
  ignored: string[];
  /** False if ripgrep would take the `.gitignore` files to ignore more than git does. */
  trustsGitignore: boolean;
}

const MAX_OUTPUT_BYTES = 64_000_000;
const MAX_EXCLUSIONS = 200;
/** With these, it leaves out no file for a reason that weft's own search does not share. */
const OPTIONS =
  '--no-config --no-messages --hidden --text --no-unicode --no-require-git --no-ignore-global --no-ignore-parent --no-ignore-exclude --files-with-matches --null --path-separator=/';
const NO_MATCHES = 1;

/** Paths from the folder. Nothing if ripgrep failed, so that the caller can search by itself. */
export function filesThatMayMatch(program: string, job: Narrowing, signal: AbortSignal): Promise<string[] | undefined> {
  const { folder, sieve, names, ignored, trustsGitignore } = job;
  const excluded = ignored.slice(0, MAX_EXCLUSIONS).flatMap((path) => (/^[\w./-]+$/.test(path) ? `/${path}` : []));
  const args = [
    ...OPTIONS.split(' '),
    ...(sieve.needsUtf8 ? ['--encoding=utf-8'] : []),
    ...(trustsGitignore ? [] : ['--no-ignore-vcs']),
    ...(names ? [`--type-add=wanted:${names}`, '--type=wanted'] : []),
    ...[...NEVER_ENTERED, ...excluded].map((glob) => `--glob=!${glob}`),
    '--file=-',
    '.',
  ];
  return new Promise((resolve) => {
    execFile(
      program,
      args,
      { cwd: folder, env: {}, signal, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true },
      (error, output, complaint) => {
        const paths = output.split('\0').slice(0, -1);
        resolve(
          error && (error.code !== NO_MATCHES || complaint) ? undefined : paths.map((path) => path.slice('./'.length)),
        );
      },
    )
      .stdin?.on('error', () => {})
      .end(sieve.source);
  });
}
