import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}

/** What is stored of a secret. Each has 256 random bits, so a slow hash would add nothing. */
export function digestOf(secret: string): string {
  return hash('sha256', secret);
}

export function isSameDigest(first: string, second: string): boolean {
  return first.length === second.length && timingSafeEqual(Buffer.from(first), Buffer.from(second));
}
