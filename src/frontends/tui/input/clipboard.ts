/** The system's clipboard, through whichever of its programs is installed. */

import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import type { Platform } from '../../../host/platform.ts';

const TIME_LIMIT_MS = 10_000;
const POWERSHELL = ['powershell.exe', '-NoProfile', '-NonInteractive', '-STA', '-Command'];
const WINDOWS_IMAGE =
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing; $image = [Windows.Forms.Clipboard]::GetImage(); if ($image) { $bytes = New-Object IO.MemoryStream; $image.Save($bytes, [Drawing.Imaging.ImageFormat]::Png); [Convert]::ToBase64String($bytes.ToArray()) }';
const WINDOWS_COPY =
  '[Console]::InputEncoding = [Text.Encoding]::UTF8; Set-Clipboard -Value ([Console]::In.ReadToEnd())';

interface Clipboard {
  present(platform: Platform): unknown;
  copy: string[];
  /** Prints the image as a PNG. */
  paste: string[];
  /** For a program that prints it as text. */
  decode?(text: string): Buffer;
}

const CLIPBOARDS: Clipboard[] = [
  {
    present: ({ os }) => os === 'darwin',
    copy: ['pbcopy'],
    paste: ['osascript', '-e', 'the clipboard as «class PNGf»'],
    decode: (text) => Buffer.from(/PNGf([\dA-F]*)/i.exec(text)?.[1] ?? '', 'hex'),
  },
  {
    present: ({ os, env }) => os === 'win32' || env.WSL_DISTRO_NAME || env.WSL_INTEROP,
    copy: [...POWERSHELL, WINDOWS_COPY],
    paste: [...POWERSHELL, WINDOWS_IMAGE],
    decode: (text) => Buffer.from(text, 'base64'),
  },
  { present: ({ env }) => env.WAYLAND_DISPLAY, copy: ['wl-copy'], paste: ['wl-paste', '--type', 'image/png'] },
  {
    present: ({ env }) => env.DISPLAY,
    copy: ['xclip', '-selection', 'clipboard'],
    paste: ['xclip', '-selection', 'clipboard', '-t', 'image/png', '-o'],
  },
];

/** What the program printed, or nothing if it is missing or has failed. */
async function run(platform: Platform, [name = '', ...args]: string[], input?: string): Promise<Buffer | undefined> {
  // Under WSL, `find` passes over the Windows programs, which the system's own search reaches.
  const file = platform.os === 'linux' && name.endsWith('.exe') ? name : platform.find(name.replace(/\.exe$/, ''));
  if (!file) return undefined;
  // A program that serves the copied text lives on, and would hold a pipe open.
  const child = spawn(file, args, {
    stdio: ['pipe', input === undefined ? 'pipe' : 'ignore', 'ignore'],
    env: { ...platform.env, LC_CTYPE: 'UTF-8' },
    timeout: TIME_LIMIT_MS,
    windowsHide: true,
  });
  child.stdin?.on('error', () => {}).end(input);
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  const [code, output] = await Promise.all([exited, child.stdout ? buffer(child.stdout) : Buffer.alloc(0)]);
  return code === 0 ? output : undefined;
}

const clipboardsOf = (platform: Platform): Clipboard[] => CLIPBOARDS.filter(({ present }) => present(platform));

/** Nothing if the clipboard holds no image. */
export async function clipboardImage(platform: Platform): Promise<Buffer | undefined> {
  for (const { paste, decode } of clipboardsOf(platform)) {
    const output = await run(platform, paste);
    const image = output && decode ? decode(output.toString()) : output;
    if (image?.toString('latin1', 1, 4) === 'PNG') return image;
  }
  return undefined;
}

/** Returns false if no program took the text. Over SSH none is tried, as it would fill the wrong machine's clipboard. */
export async function copyText(platform: Platform, text: string): Promise<boolean> {
  if (platform.env.SSH_CONNECTION) return false;
  for (const { copy } of clipboardsOf(platform)) if (await run(platform, copy, text)) return true;
  return false;
}
