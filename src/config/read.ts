import { messageOf, WeftError } from '../core/errors.ts';
import { readText } from '../host/files.ts';
import { phrase } from './phrases.ts';
import type { SettingsFile } from './schema.bundle.ts';

export const MAX_SETTINGS_BYTES = 1_000_000;

/** For a failure of the file system, rather than of what the file says. */
export function inaccessible(file: string, error: unknown): WeftError {
  if (error instanceof WeftError) return error;
  return new WeftError(phrase('settings.inaccessible', { file, detail: messageOf(error) }), 'usage');
}

/** The parser and the schema load only when there is a file. */
export async function readSettingsFile(path: string): Promise<SettingsFile> {
  try {
    const text = await readText(path, MAX_SETTINGS_BYTES);
    return text === undefined ? {} : (await import('./file.ts')).parseSettings(text, path);
  } catch (error) {
    throw inaccessible(path, error);
  }
}
