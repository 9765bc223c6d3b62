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
  const spellings = spellingsOf(keyed, isError);
  let held = '';
  return {
    push(chunk) {
      // Latin-1 keeps every byte as it is, wherever a chunk cuts a character.
      const text = replaceEach(held + chunk.toString('latin1'), spellings);
      const cut = Math.min(text.length, ...spellings.map((spelling) => startOfUnfinished(spelling, text)));
      held = text.slice(cut);
      return Buffer.from(text.slice(0, cut), 'latin1');
    },
    flush: () => Buffer.from(held, 'latin1'),
  };
}

export function redact(text: string, keyed: KeyedEndpoint): string {
  return replaceEach(text, spellingsOf(keyed, true));
}

/** The longest comes first, since one secret may hold another. */
function spellingsOf(keyed: KeyedEndpoint, isError: boolean): string[] {
  const minLength = isError ? MIN_LENGTH_IN_ERRORS : MIN_LENGTH_IN_REPLIES;
  const spellings = secretsOf(keyed, isError)
    .filter((secret) => secret.length >= minLength)
    .flatMap((secret) => {
      const inJson = JSON.stringify(secret).slice(1, -1);
      return [secret, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(secret)];
    });
  return [...new Set(spellings)].sort((first, second) => second.length - first.length);
}

function replaceEach(text: string, spellings: string[]): string {
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, REPLACEMENT), text);
}

function startOfUnfinished(spelling: string, text: string): number {
  const first = spelling.charAt(0);
  let start = text.indexOf(first, text.length - spelling.length + 1);
  while (start !== -1 && !spelling.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start === -1 ? text.length : start;
}
