import { createMask } from '@harness-runtime/util/internal';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import { secretsOf } from './endpoint-headers.ts';

const REPLACEMENT = '[redacted]';
/** A shorter key is a placeholder such as `ollama`, which a model may well write for its own reasons. */
const MIN_LENGTH_IN_REPLIES = 20;
const MIN_LENGTH_IN_ERRORS = 4;

interface Redactor {
  /** Gives what can be sent on. It holds back only an ending that may be the start of a secret. */
  push(chunk: Buffer): Buffer;
  flush(): Buffer;
}

export function createRedactor(keyed: KeyedEndpoint, isError: boolean): Redactor {
  const mask = createMask(spellingsOf(keyed, isError), () => REPLACEMENT);
  return {
    // Latin-1 keeps every byte as it is, wherever a chunk cuts a character.
    push: (chunk) => Buffer.from(mask.push(chunk.toString('latin1')), 'latin1'),
    flush: () => Buffer.from(mask.flush(), 'latin1'),
  };
}

export function redact(text: string, keyed: KeyedEndpoint): string {
  const mask = createMask(spellingsOf(keyed, true), () => REPLACEMENT);
  return mask.push(text) + mask.flush();
}

function spellingsOf(keyed: KeyedEndpoint, isError: boolean): string[] {
  const minLength = isError ? MIN_LENGTH_IN_ERRORS : MIN_LENGTH_IN_REPLIES;
  const spellings = secretsOf(keyed, isError)
    .filter((secret) => secret.length >= minLength)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [secret, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(secret)];
    });
  return [...new Set(spellings)];
}
