// A signature must come back with the part that it signs, in a field that the harness keeps. Where an API has no such
// field for each part, one field carries several. Every carrier begins like our signatures and is valid base64.
import type { LanguageModelV4ReasoningPart, SharedV4ProviderOptions } from '@ai-sdk/provider';
import { SIGNATURE_KEY, SIGNATURE_PREFIX } from '../neutral.ts';
import { isObject } from './fields.ts';

// No text in UTF-8 begins with either of these words in base64.
const OF_NEXT_CALL = `${SIGNATURE_PREFIX}call`;
const BUNDLE = `${SIGNATURE_PREFIX}pack`;

export interface Reasoning {
  text: string;
  signature?: string | undefined;
}

/** The reasoning that came before a part, and the part's own signature. */
export interface Bundle {
  reasoning: Reasoning[];
  signature?: string | undefined;
}

/** A vendor's own signature means nothing to another vendor. */
export function isForeign(signature: string | undefined): boolean {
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

export function reasoningPart({ text, signature }: Reasoning): LanguageModelV4ReasoningPart {
  return withSignature<LanguageModelV4ReasoningPart>({ type: 'reasoning', text }, signature);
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

/** For an API whose harnesses drop reasoning. The text goes in too, because a signature holds only for its exact text. */
export function writeBundle({ reasoning, signature }: Bundle): string | undefined {
  const ours = reasoning.filter((each) => !isForeign(each.signature) && (each.text || each.signature));
  if (ours.length === 0) return signature;
  return BUNDLE + Buffer.from(JSON.stringify({ reasoning: ours, signature })).toString('base64');
}

/** A bundle that a harness has damaged counts as empty, like any signature that is not ours. */
export function readBundle(carrier: string | undefined): Bundle {
  if (!carrier?.startsWith(BUNDLE)) return { reasoning: [], signature: carrier };
  try {
    const bundle: unknown = JSON.parse(Buffer.from(carrier.slice(BUNDLE.length), 'base64').toString());
    if (isSigned(bundle) && Array.isArray(bundle.reasoning))
      return { reasoning: bundle.reasoning.filter(isReasoning), signature: bundle.signature };
  } catch {}
  return { reasoning: [] };
}

function isSigned(value: unknown): value is Record<string, unknown> & { signature?: string } {
  return isObject(value) && (value.signature === undefined || typeof value.signature === 'string');
}

function isReasoning(value: unknown): value is Reasoning {
  return isSigned(value) && typeof value.text === 'string';
}
