import { createHash } from 'node:crypto';
import { SIGNATURE_PREFIX } from '../neutral.ts';
import { parseJson } from './json.ts';
import type { Target } from './vendor.ts';

/** What a model wants back in later calls. It holds the text too, since a harness may trim or drop its own copy. */
export interface Signed {
  /** `call` for the signature of a tool call. Each vendor names its own kinds of reasoning. */
  kind: string;
  text: string;
  /** The vendor's own signature, or its encrypted reasoning. */
  data: string;
}

export interface Signer {
  pack(signed: Signed): string;
  /** Gives nothing for a signature that is broken, or that another endpoint or model made. */
  unpack(signature: unknown): Signed | undefined;
}

export function signerFor({ api, baseUrl, endpointId }: Target, model: string): Signer {
  const origin = createHash('sha256').update(JSON.stringify([api, baseUrl, endpointId, model]));
  // Twelve characters are a whole number of bytes, so the signature as a whole is base64, as Gemini's API requires.
  const start = SIGNATURE_PREFIX + origin.digest('hex').slice(0, 12);
  return {
    pack: ({ kind, text, data }) =>
      start + Buffer.from(JSON.stringify([kind, text, data])).toString('base64'),
    unpack(signature) {
      if (typeof signature !== 'string' || !signature.startsWith(start)) return undefined;
      const fields = parseJson(Buffer.from(signature.slice(start.length), 'base64').toString());
      const [kind, text, data]: unknown[] = Array.isArray(fields) ? fields : [];
      const isWhole = typeof kind === 'string' && typeof text === 'string' && typeof data === 'string';
      return isWhole ? { kind, text, data } : undefined;
    },
  };
}
