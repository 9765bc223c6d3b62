import type {
  LanguageModelV4CallOptions,
  LanguageModelV4ReasoningPart,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import type { ModelApi } from '@harness-runtime/formats/internal';
import type { Call } from '../neutral.ts';
import type { Fields } from './json.ts';
import type { Signed } from './signature.ts';

/** Where a call goes, and what is known of its model. A reply is read with the target of its call. */
export interface Target {
  api: ModelApi;
  baseUrl: string;
  /** A vendor's signatures hold for one account, so they go back only to the endpoint that made them. */
  endpointId?: string | undefined;
  /** The most that the model can write in one reply. */
  maxOutputTokens?: number | undefined;
  /** True if a model that the AI SDK does not know takes a reasoning level. */
  hasReasoning?: boolean | undefined;
  /** The same for all calls of a conversation. It serves where the harness gives no key of its own. */
  cacheKey?: string | undefined;
}

/** Among what is left out, when the model takes no level of reasoning. */
export const REASONING_LEVEL = 'the reasoning level';

export const FORCED_CHOICE = 'the forced choice of a tool';
export const STOP_SEQUENCES = 'the stop sequences';

/** One request, while it is being written. */
export interface Writing {
  call: Call;
  target: Target;
  /** Takes a few words for each thing that is left out. */
  omitted: Set<string>;
}

export interface VendorWriter {
  /** Under the endpoint's base URL. */
  path(call: Call): string;
  /** `url` is absent for a file whose bytes are in the call. */
  takesFile(mediaType: string, url: string | undefined, writing: Writing): boolean;
  /** Of an image in base64. */
  maxImageLength?: number;
  takesFileInResult(mediaType: string, writing: Writing): boolean;
  /** The part that gives the model its own reasoning back. */
  reasoningPart(signed: Signed): LanguageModelV4ReasoningPart;
  /** Fits the options to the model. It may change the prompt in place. */
  fit(options: LanguageModelV4CallOptions, writing: Writing): LanguageModelV4CallOptions;
  /** Takes the body that the SDK wrote, which is always that of a streamed call. */
  finishBody(body: Fields, writing: Writing): Fields;
}

/** Reads one reply. The SDK fails on all that it does not know, so each frame passes through here first. */
export interface VendorReader {
  /** The events that the SDK gets in place of this one. */
  screenEvent(event: Fields): Fields[];
  screenWhole(body: Fields): Fields;
  /** Whether nothing follows this event, even if the connection stays open. */
  isLast(event: Fields): boolean;
  /** What the model will want back of a block of reasoning, if anything. */
  signReasoning(text: string, metadata: SharedV4ProviderMetadata): Signed | undefined;
  /** What it will want back with the calls of this reply, beyond their own signatures. */
  signCalls?(): Signed | undefined;
}

export interface Vendor {
  writer: VendorWriter;
  /** `leaveOut` takes the type of each block that cannot be carried. */
  openReader(leaveOut: (type: unknown) => void): VendorReader;
}
