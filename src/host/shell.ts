/** Chooses the shell, and hands it a command so that no character of it changes on the way. */

import { existsSync, readFileSync } from 'node:fs';
import { release } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../core/errors.ts';
import { realPath } from './paths.ts';
import { isProgram, type Platform, posixShell, systemProgram, windowsVariable } from './platform.ts';
import { TAG_IN_BASH } from './process-tree.ts';

export interface Launch {
  file: string;
  args: string[];
  /** Windows: the arguments are already quoted. */
  verbatim?: boolean;
  /** Added to the environment. */
  env?: Record<string, string>;
  /** What the program reads from its file descriptor 3. */
  extraInput?: string;
  /** Called once the program and all that it left behind have ended, or it failed to start. May be called again. */
  release?(): void;
}

export interface Shell {
  syntax: 'posix' | 'powershell' | 'cmd';
  /** What the model is told. */
  name: string;
  /** What the model should know to write commands for it. */
  advice?: string;
  path: string;
  /** With `apart`, stderr stays a stream of its own. */
  launch(command: string, apart?: boolean): Launch;
}

/** `exit` would drop a table that is still being laid out, and by itself PowerShell exits only with 0 or 1. */
const POWERSHELL_RUNNER = [
  "$ProgressPreference = 'SilentlyContinue'",
  'try { [Console]::OutputEncoding = $OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}',
  "$weft = $env:WEFT_COMMAND + [char]10 + [char]10 + '$weftOk = $?'",
  '$env:WEFT_COMMAND = $null',
  '$weftOk = $true',
  'Invoke-Expression $weft',
  'if (-not $weftOk) { $host.SetShouldExit($(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 })) }',
].join('; ');

const OTHER_SYNTAX = /^(fish|t?csh|nu|elvish|xonsh|rc)\b/;

/** Reading a version from a file costs a fraction of asking the program for it. */
function versionIn(file: string, pattern: RegExp): string | undefined {
  return attempt(() => readFileSync(file, 'latin1').match(pattern)?.[1]);
}

function posix(path: string, platform: Platform): Shell {
  // Over ssh, or with a socket as its input, bash would run ~/.bashrc first.
  const quiet = basename(path) === 'bash' ? ['--norc'] : [];
  const tagged = (shell: string, script: string): string =>
    basename(shell) === 'bash' && platform.os !== 'darwin' ? `${TAG_IN_BASH}; ${script}` : script;
  // One pipe for both streams keeps their order. A shell such as fish has no `exec 2>&1`, so `sh` does that for it.
  const joined = (command: string): Launch => {
    if (!OTHER_SYNTAX.test(basename(path)))
      return { file: path, args: [...quiet, '-c', tagged(path, `exec 2>&1; ${command}`)] };
    const sh = posixShell(platform);
    return { file: sh, args: ['-c', tagged(sh, 'exec "$@" 2>&1'), 'sh', path, '-c', command] };
  };
  return {
    syntax: 'posix',
    name: platform.os === 'darwin' && path === '/bin/bash' ? 'bash 3.2' : basename(path),
    path,
    launch: (command, apart) => (apart ? { file: path, args: [...quiet, '-c', command] } : joined(command)),
  };
}

function gitBash(path: string): Shell {
  const version = ['..', '../..']
    .map((up) => versionIn(join(dirname(path), up, 'etc', 'package-versions.txt'), /^bash (\d+\.\d+)/m))
    .find(Boolean);
  return {
    syntax: 'posix',
    name: version ? `Git Bash ${version}` : 'Git Bash',
    advice: 'Use forward slashes, and /dev/null, never nul.',
    path,
    // Its own parser of the Windows command line would halve backslashes.
    launch: (command, apart) => ({
      file: path,
      args: ['-c', `${apart ? '' : 'exec 2>&1; '}eval "unset WEFT_COMMAND; $WEFT_COMMAND"`],
      env: { WEFT_COMMAND: command },
    }),
  };
}

function powerShell(path: string, builtIn: boolean): Shell {
  const version = builtIn
    ? '5.1'
    : versionIn(join(dirname(realPath(path)), 'pwsh.deps.json'), /"pwsh\/(\d+\.\d+\.\d+)/);
  return {
    syntax: 'powershell',
    name: builtIn ? `Windows PowerShell ${version}` : `PowerShell ${version ?? '7'}`,
    advice: builtIn ? 'It has no && or ||. Write a quote inside a program\'s argument as \\".' : undefined,
    path,
    launch: (command) => ({
      file: path,
      args: ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', POWERSHELL_RUNNER],
      env: { WEFT_COMMAND: command },
    }),
  };
}

function cmd(path: string): Shell {
  return {
    syntax: 'cmd',
    name: `cmd.exe ${release()}`,
    advice: 'One line; quote with " only.',
    path,
    launch(command) {
      if (/[\r\n]/.test(command.trim()))
        throw new Error('Not run: cmd would run only the first line. Join the lines with &&, or write a script file.');
      return { file: path, args: ['/d', '/s', '/c', `"${command.trim()}"`], verbatim: true };
    },
  };
}

/** Found through git, because the `bash.exe` on PATH is usually the door to WSL. */
function findGitBash({ env, find }: Platform): string | undefined {
  const git = find('git');
  const installed = [
    ['ProgramFiles', 'Git'],
    ['ProgramFiles(x86)', 'Git'],
    ['LocalAppData', 'Programs/Git'],
    ['UserProfile', 'scoop/apps/git/current'],
  ].flatMap(([variable = '', folder = '']) => {
    const base = windowsVariable(env, variable);
    return base ? join(base, folder) : [];
  });
  return [...(git ? [join(git, '../..'), join(git, '../../..')] : []), ...installed]
    .map((root) => join(root, 'bin', 'bash.exe'))
    .find(isProgram);
}

/** Wine has a `powershell.exe` that does nothing and reports success. The real one comes with its type files. */
function findWindowsPowerShell({ find }: Platform): string | undefined {
  const path = find('powershell');
  return path && existsSync(join(dirname(path), 'types.ps1xml')) ? path : undefined;
}

function detectShell(platform: Platform): string {
  const { os, env, find } = platform;
  if (os === 'win32')
    return findGitBash(platform) ?? find('pwsh') ?? findWindowsPowerShell(platform) ?? systemProgram(env, 'cmd.exe');
  return posixShell(platform);
}

/** `configured` is a path or a program's name. */
export function chooseShell(platform: Platform, configured: string | undefined): Shell {
  const windows = platform.os === 'win32';
  const bare = (path: string): string => path.replace(/^.*[\\/]|\.exe$/gi, '');
  const named = configured && !/[\\/]/.test(configured) ? bare(configured) : undefined;
  const found = named && ((windows && named === 'bash' && findGitBash(platform)) || platform.find(named));
  const path = found || configured || detectShell(platform);

  const program = bare(path).toLowerCase();
  if (/^(pwsh|powershell)/.test(program)) return powerShell(path, windows && program === 'powershell');
  if (program === 'cmd') return cmd(path);
  return windows ? gitBash(path) : posix(path, platform);
}
