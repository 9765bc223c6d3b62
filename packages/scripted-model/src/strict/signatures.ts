import { createHash, randomBytes } from 'node:crypto';
import type { ApiName } from '../model-call.ts';

const HALF = 24;
/** None is a hexadecimal digit, so no other id ends in one. */
const AFTER_REASONING: Partial<Record<ApiName, string>> = { anthropic: 'T', openai: 'R' };

function digest(api: ApiName, salt: Buffer, text: string): Buffer {
  return createHash('sha256').update(salt).update(`${api} ${text}`).digest().subarray(0, HALF);
}

/** It holds its own proof, so the server keeps nothing. Only Anthropic binds a signature to the text that is shown. */
export function sign(api: ApiName, text = ''): string {
  const salt = randomBytes(HALF);
  return Buffer.concat([salt, digest(api, salt, api === 'anthropic' ? text : '')]).toString('base64');
}

export function isSigned(api: ApiName, signature: string, text = ''): boolean {
  const bytes = Buffer.from(signature, 'base64');
  return bytes.subarray(HALF).equals(digest(api, bytes.subarray(0, HALF), text));
}

/** The id of a call says whether reasoning came before it, so that a later request can be asked for that reasoning. */
export function markedAsReasoned(api: ApiName, callId: string): string {
  return callId + (AFTER_REASONING[api] ?? '');
}

export function wasReasoned(api: ApiName, callId: string): boolean {
  return new RegExp(`^[a-z]+_[0-9a-f]{32}${AFTER_REASONING[api]}$`).test(callId);
}
