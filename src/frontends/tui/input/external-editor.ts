import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WeftError } from '../../../core/errors.ts';
import { readText } from '../../../host/files.ts';
import { detectPlatform, posixShell, tempFolder } from '../../../host/platform.ts';
import { PRIVATE_FILE } from '../../../host/private-files.ts';
import { phrase } from '../phrases.ts';

/** What shells exit with when they cannot find or start a program. */
const NOT_STARTED = [126, 127, 9009];
/** Nobody reads a text and leaves the editor sooner than this. */
const AT_ONCE_MS = 1000;
/** These open a window and return, which may take longer than that. With an option, they may have been told to wait. */
const OPENS_A_WINDOW = /\b(code|code-insiders|codium|cursor|windsurf|zed|subl|mate|idea|[gm]vim|open)(\.\w+)?["']?$/i;

/** The edited text, or nothing if the editor was left with a failure, as by vi's `:cq`. */
export async function editExternally(text: string, name = 'message.md'): Promise<string | undefined> {
  const { VISUAL, EDITOR } = process.env;
  const platform = detectPlatform(process.env);
  const windows = platform.os === 'win32';
  const editor = VISUAL || EDITOR || (windows ? 'notepad' : 'vi');
  const folder = mkdtempSync(join(tempFolder(platform), 'weft-'));
  const path = join(folder, name);
  try {
    writeFileSync(path, text, { mode: PRIVATE_FILE });
    // The setting may carry arguments, so a shell reads it; the path goes by variable to need no quoting.
    const file = windows ? '"%WEFT_EDITED%"' : '"$WEFT_EDITED"';
    const env = { ...process.env, WEFT_EDITED: path };
    const began = Date.now();
    const [code] = await once(
      spawn(`${editor} ${file}`, { shell: windows || posixShell(platform), stdio: 'inherit', env }),
      'exit',
    );
    if (NOT_STARTED.includes(code)) throw new WeftError(phrase('input.noEditor', { editor }));
    if (code !== 0) return undefined;
    const edited = await readText(path, Infinity);
    const leftEarly = Date.now() - began < AT_ONCE_MS || OPENS_A_WINDOW.test(editor);
    if (edited === text && leftEarly) throw new WeftError(phrase('input.noWait', { editor }));
    return edited?.replaceAll('\r\n', '\n');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
