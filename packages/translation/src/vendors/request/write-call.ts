import type { LanguageModelV4CallOptions, SharedV4Warning } from '@ai-sdk/provider';
import { messageOf } from '@harness-runtime/util/internal';
import type { Call } from '../../neutral.ts';
import { RequestError } from '../../served/served-api.ts';
import type { Fields } from '../json.ts';
import { openOfflineModel } from '../language-model.ts';
import { loadVendor } from '../load-vendor.ts';
import { nameForVendor } from '../tool-names.ts';
import { FORCED_CHOICE, STOP_SEQUENCES, type Target, type VendorWriter, type Writing } from '../vendor.ts';
import { writeHistory } from './history.ts';
import { outputRequestOf } from './response-format.ts';
import { toolForVendor } from './tools.ts';

/** The SDK's warnings that change what a reply may hold. Those about sampling do not. */
const WARNINGS: Record<string, string> = {
  stopSequences: STOP_SEQUENCES,
  toolChoice: FORCED_CHOICE,
  responseFormat: 'the format of the answer',
};
/** It is for strict tools, which are never sent, and Anthropic's resellers refuse a beta that they do not know. */
const UNUSED_BETA = /^structured-outputs-/;

export interface VendorRequest {
  /** Under the endpoint's base URL, with any query. */
  path: string;
  /** Those that the body needs. No key is among them. */
  headers: Record<string, string>;
  body: Fields;
  /** All that was left out, by the reader of the call too. */
  omitted: string[];
}

/** Writes a call as the target's vendor takes it. It does no I/O. Throws a `RequestError` if that cannot be done. */
export async function writeCall(call: Call, target: Target): Promise<VendorRequest> {
  const { writer } = await loadVendor(target.api);
  const writing = { call, target, omitted: new Set(call.omitted) };
  try {
    const { request, warnings } = await capture(writer.fit(optionsOf(writer, writing), writing), writing);
    for (const warning of warnings) {
      const words = warning.type === 'unsupported' && WARNINGS[warning.feature];
      if (words) writing.omitted.add(words);
    }
    const body = writer.finishBody(JSON.parse(String(request.body)), writing);
    return { path: writer.path(call), headers: headersOf(request), body, omitted: [...writing.omitted] };
  } catch (cause) {
    throw new RequestError(`The request cannot be put into the format ${target.api}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function optionsOf(writer: VendorWriter, writing: Writing): LanguageModelV4CallOptions {
  const { call, target } = writing;
  const { temperature, topP, topK, presencePenalty, frequencyPenalty, seed } = call;
  const hasTools = call.tools.length > 0;
  const choice = hasTools ? call.toolChoice : undefined;
  // A reply that must be a call has no format.
  const isForced = choice?.type === 'required' || choice?.type === 'tool';
  const { responseFormat, instruction } = isForced ? {} : outputRequestOf(call, target);
  return {
    ...{ temperature, topP, topK, presencePenalty, frequencyPenalty, seed, responseFormat },
    prompt: writeHistory(writer, writing, instruction),
    tools: hasTools ? call.tools.map((tool) => toolForVendor(tool, target)) : undefined,
    toolChoice:
      choice?.type === 'tool'
        ? { type: 'tool', toolName: nameForVendor(target.api, choice.toolName) }
        : choice,
    stopSequences: call.stopSequences?.length ? call.stopSequences : undefined,
    reasoning: call.reasoning === 'provider-default' ? undefined : call.reasoning,
  };
}

/** Has the SDK make its request, and answers that with an empty stream, whose first part holds the warnings. */
async function capture(
  options: LanguageModelV4CallOptions,
  { call, target }: Writing,
): Promise<{ request: RequestInit; warnings: SharedV4Warning[] }> {
  let request: RequestInit = {};
  const model = await openOfflineModel(target.api, call.model, (made) => {
    request = made;
    return new Response('');
  });
  const warnings: SharedV4Warning[] = [];
  for await (const part of (await model.doStream(options)).stream)
    if (part.type === 'stream-start') warnings.push(...part.warnings);
  return { request, warnings };
}

function headersOf(request: RequestInit): Record<string, string> {
  const headers = new Headers(request.headers);
  const version = headers.get('anthropic-version');
  const betas = (headers.get('anthropic-beta') ?? '').split(',').filter((beta) => !UNUSED_BETA.test(beta));
  return {
    ...(version && { 'anthropic-version': version }),
    ...(betas.join('') && { 'anthropic-beta': betas.join(',') }),
  };
}
