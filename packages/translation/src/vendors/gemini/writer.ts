import { getGoogleLanguageModelEntry } from '@ai-sdk/google/internal';
import { geminiModelName } from '../language-model.ts';
import { outputLimitOf } from '../request/output-limit.ts';
import { COMMON_LEVELS, levelAmong, stopSequencesUpTo } from '../request/settings.ts';
import type { VendorWriter } from '../vendor.ts';
import { signUnsignedCalls } from './unsigned-calls.ts';

const MAX_STOP_SEQUENCES = 5;
const IN_RESULT = /^(image\/(png|jpeg|webp)|application\/pdf)$/;
const MEDIA = /^(image\/hei[cf]|(audio|video)\/[\w.+-]+)$/;

function capabilitiesOf(
  model: string,
): ReturnType<typeof getGoogleLanguageModelEntry>['capabilities']['language'] {
  return getGoogleLanguageModelEntry(geminiModelName(model)).capabilities.language;
}

export const writer: VendorWriter = {
  path({ model, isCount, isStreamed }) {
    const method = isCount ? 'countTokens' : isStreamed ? 'streamGenerateContent?alt=sse' : 'generateContent';
    return `/v1beta/models/${geminiModelName(model)}:${method}`;
  },
  // A URL could name a file that is stored in the key's account.
  takesFile: (mediaType, url) => !url && (IN_RESULT.test(mediaType) || MEDIA.test(mediaType)),
  takesFileInResult: (mediaType, { call }) =>
    IN_RESULT.test(mediaType) && capabilitiesOf(call.model).tools.functionResponseParts,
  reasoningPart: ({ text, data }) => ({
    type: 'reasoning',
    text,
    providerOptions: { google: { thoughtSignature: data } },
  }),

  fit(options, writing) {
    const { call, target, omitted } = writing;
    const thinks = capabilitiesOf(call.model).reasoning.support === true;
    // The SDK fits the level to a model that it knows.
    const reasoning = thinks
      ? options.reasoning
      : levelAmong(options.reasoning, target.hasReasoning ? COMMON_LEVELS : [], writing);
    if (!/gemini-[12]\b/.test(call.model)) signUnsignedCalls(options.prompt);
    if (options.tools && call.hasParallelCalls === false)
      omitted.add('the limit of one tool call in a reply');
    return {
      ...options,
      reasoning,
      maxOutputTokens: outputLimitOf(writing),
      stopSequences: stopSequencesUpTo(MAX_STOP_SEQUENCES, writing),
      providerOptions:
        reasoning && reasoning !== 'none'
          ? { google: { thinkingConfig: { includeThoughts: true } } }
          : undefined,
    };
  },

  finishBody: (body, { call }) =>
    call.isCount
      ? { generateContentRequest: { model: `models/${geminiModelName(call.model)}`, ...body } }
      : body,
};
