// It loads the AI SDK, so it is imported only when a call is translated. It runs on the parsing thread too.
import type { ModelApi } from '@harness-runtime/core';
import type { Effort } from '@harness-runtime/protocol';
import { RequestError, SERVED } from '@harness-runtime/translation/internal/served';
import {
  type Call,
  type CallTerms,
  canCount,
  REASONING_LEVEL,
  type Target,
  termsOf,
  writeCall,
} from '@harness-runtime/translation/internal/vendors';
import type { Body } from '../formats/format.ts';
import {
  type PreparedCall,
  prepareCall,
  type RawCall,
  type Refused,
  refusalOf,
} from '../parsing/prepare-call.ts';

const LEVELS = { low: 'low', medium: 'medium', high: 'high', max: 'xhigh' } as const;

/** A call in the harness's API, for an endpoint whose API is `api`. */
export interface ForeignCall extends RawCall {
  harnessApi: ModelApi;
  /** The one that the harness asked for. */
  path: string;
  target: Target;
  model: string;
  /** That of the execution. */
  effort: Effort | undefined;
}

export interface TranslatedCall {
  body: PreparedCall;
  /** Absent for a count that the endpoint's API has no route for. */
  path: string | undefined;
  headers: Record<string, string>;
  terms: CallTerms;
  /** Each in a few words, for a notice. */
  omitted: string[];
}

type Translated = TranslatedCall | (Refused & { omitted?: string[] });

/** `given` is what `takeBody` has made of the call. */
export async function translateCall(foreign: ForeignCall, given: Body | undefined): Promise<Translated> {
  try {
    const { harnessApi, path } = foreign;
    return refusalOf(given, harnessApi) ?? (await write(SERVED[harnessApi].readCall(given, path), foreign));
  } catch (error) {
    if (error instanceof RequestError) return { refusal: error.message };
    throw error;
  }
}

async function write(read: Call, foreign: ForeignCall): Promise<Translated> {
  const { model, target } = foreign;
  const { isCount, tools, vendorTools: [vendorTool] = [] } = read;
  // A harness searches in a call of its own. With its one tool left out, the model would make the results up.
  if (!isCount && vendorTool && tools.length === 0) {
    const refusal = `The tool ${vendorTool} is not available with the model ${model}. Go on without it.`;
    return { refusal, omitted: read.omitted };
  }
  const call = forRealModel(read, foreign);
  const terms = termsOf(call, target);
  const written = await writeCall(call, target);
  const body = prepareCall(foreign, written.body);
  if ('refusal' in body) return body;
  return {
    body,
    path: isCount && !canCount(target.api) ? undefined : written.path,
    headers: written.headers,
    terms,
    // A harness names its own default level in every call. One that the execution asked for was checked at submit.
    omitted: isCount ? [] : written.omitted.filter((what) => what !== REASONING_LEVEL),
  };
}

function forRealModel(call: Call, { model, effort }: ForeignCall): Call {
  // A harness may drop the effort for a model that it does not know. Its side calls, with no tools, keep their own.
  return { ...call, model, reasoning: call.tools.length > 0 && effort ? LEVELS[effort] : call.reasoning };
}

/** Whether a call to this model would have the effort in it. */
export async function carriesEffort(target: Target, model: string, effort: Effort): Promise<boolean> {
  const prompt: Call['prompt'] = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  const call = {
    model,
    prompt,
    reasoning: LEVELS[effort],
    isStreamed: true,
    isCount: false,
    tools: [],
    omitted: [],
  };
  return !(await writeCall(call, target)).omitted.includes(REASONING_LEVEL);
}
