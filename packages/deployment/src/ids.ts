import { randomUUID } from 'node:crypto';

/** The prefix and 32 hexadecimal digits. */
export function randomId(prefix: 'chg' | 'era' | 'endp' | 'file' | 'hook' | 'prof'): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}
