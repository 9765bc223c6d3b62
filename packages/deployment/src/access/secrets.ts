import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}

/** What is stored of a secret. Each has 256 random bits, so a slow hash would add nothing. */
export function digestOf(secret: string): string {
  return hash('sha256', secret);
}

/** Ties a secret to the operator's key of the day. Without the secret, it tells nothing of that key. */
export function operatorProofOf(secret: string, adminKey: string): string {
  return digestOf(`${secret} ${adminKey}`);
}

export function hasExpired({ expiresAt }: { expiresAt: string }): boolean {
  return Date.parse(expiresAt) <= Date.now();
}

export function isSameDigest(first: string, second: string): boolean {
  return first.length === second.length && timingSafeEqual(Buffer.from(first), Buffer.from(second));
}
