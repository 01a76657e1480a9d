import { createHash } from 'node:crypto';

/** In hexadecimal. For a name that someone else's text must not be able to collide with. */
export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
