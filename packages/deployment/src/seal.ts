import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Json } from '@harness-runtime/protocol';
import { costOfText, jsonParts, type TenantShare } from '@harness-runtime/server/internal';
import { type Repeats, withoutRepeats, withRepeats } from './repeated-text.ts';

const CIPHER = 'aes-256-gcm';
/** Of base64, so a multiple of four. */
const PART_LENGTH = 256 * 2 ** 10;

/** Work that yields what each of its steps cost. */
export type Steps<Result> = Generator<number, Result>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export async function inSteps<Result>(steps: Steps<Result>, share: TenantShare): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await share.spendGathering(step.value);
  }
}

/**
 * `owner` is bound to the text, so a document that is moved to another tenant does not open. The form `v1` holds the
 * value, and `v2` holds what `withoutRepeats` makes of one that has the same long text in several places.
 */
export function* seal(key: Buffer, owner: string[], value: Json): Steps<string> {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(JSON.stringify(owner)));
  const shortened = withoutRepeats(value);
  let text = '';
  for (const [part, costMs] of jsonParts(shortened ?? value)) {
    text += cipher.update(part, 'utf8', 'base64');
    yield costMs;
  }
  text += cipher.final('base64');
  return `${shortened ? 'v2' : 'v1'}.${nonce.toString('base64')}.${cipher.getAuthTag().toString('base64')}.${text}`;
}

/** The text does not name its key, so each is tried in turn. */
export function* unseal(keys: readonly Buffer[], owner: string[], sealed: Json): Steps<Json> {
  let failure: unknown;
  for (const key of keys) {
    try {
      return yield* unsealWith(key, owner, sealed);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

function* unsealWith(key: Buffer, owner: string[], sealed: Json): Steps<Json> {
  const [form, nonce = '', tag = '', text = ''] = String(sealed).split('.');
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'), { authTagLength: 16 })
    .setAAD(Buffer.from(JSON.stringify(owner)))
    .setAuthTag(Buffer.from(tag, 'base64'));
  let json = '';
  for (let at = 0; at < text.length; at += PART_LENGTH) {
    json += decipher.update(text.slice(at, at + PART_LENGTH), 'base64', 'utf8');
    if (text.length > PART_LENGTH) yield costOfText(PART_LENGTH);
  }
  const value: unknown = JSON.parse(json + decipher.final('utf8'));
  return form === 'v2' ? withRepeats(value as Repeats) : (value as Json);
}
