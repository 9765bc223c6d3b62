// A signature must come back with the part that it signs, in a field that the harness keeps. Where an API has no such
// field for each part, one field carries several. Every carrier begins like our signatures and is valid base64.
import type { LanguageModelV4ReasoningPart, SharedV4ProviderOptions } from '@ai-sdk/provider';
import { SIGNATURE_KEY, SIGNATURE_PREFIX } from '../neutral.ts';

// A signature of our own goes on in hexadecimal digits, so it is never taken for one of these.
const OF_NEXT_CALL = `${SIGNATURE_PREFIX}call`;
const BUNDLE = `${SIGNATURE_PREFIX}pack`;

/** The signatures of the reasoning that came before a part, and the part's own. */
export interface Bundle {
  reasoning: string[];
  signature?: string | undefined;
}

/** A vendor's own signature means nothing to another vendor. */
function isForeign(signature: string | undefined): boolean {
  return signature !== undefined && !signature.startsWith(SIGNATURE_PREFIX);
}

/** The bare prefix marks reasoning that came through us with no signature. */
export function withSignature<Part extends { providerOptions?: SharedV4ProviderOptions }>(
  part: Part,
  signature: string | undefined,
): Part {
  if (!signature || signature === SIGNATURE_PREFIX || isForeign(signature)) return part;
  return { ...part, providerOptions: { ...part.providerOptions, [SIGNATURE_KEY]: { signature } } };
}

export function reasoningPart(text: string, signature?: string): LanguageModelV4ReasoningPart {
  return withSignature<LanguageModelV4ReasoningPart>({ type: 'reasoning', text }, signature);
}

/** The text that a harness kept goes with the first of the signatures that came beside it. */
export function signedReasoning(text: string, [first, ...others]: string[]): LanguageModelV4ReasoningPart[] {
  return [reasoningPart(text, first), ...others.map((signature) => reasoningPart('', signature))];
}

/** For an API that signs only reasoning: the signature of an empty block that stands before the call. */
export function carrierOfCall(signature: string | undefined): string | undefined {
  return signature && !isForeign(signature)
    ? OF_NEXT_CALL + signature.slice(SIGNATURE_PREFIX.length)
    : undefined;
}

export function signatureOfNextCall(carrier: string | undefined): string | undefined {
  return carrier?.startsWith(OF_NEXT_CALL)
    ? SIGNATURE_PREFIX + carrier.slice(OF_NEXT_CALL.length)
    : undefined;
}

/** For an API whose harnesses drop reasoning. A signature holds whatever its vendor wants back of the text. */
export function writeBundle({ reasoning, signature }: Bundle): string | undefined {
  const ours = reasoning.filter((each) => !isForeign(each));
  if (ours.length === 0) return signature;
  return BUNDLE + Buffer.from([signature, ...ours].join(' ')).toString('base64');
}

export function readBundle(carrier: string | undefined): Bundle {
  if (!carrier?.startsWith(BUNDLE)) return { reasoning: [], signature: carrier };
  const [signature, ...reasoning] = Buffer.from(carrier.slice(BUNDLE.length), 'base64').toString().split(' ');
  return { reasoning, signature };
}
