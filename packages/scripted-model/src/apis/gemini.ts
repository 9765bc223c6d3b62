import { z } from 'zod';
import {
  type Api,
  type Block,
  type Entry,
  type Frame,
  type ModelCall,
  SCRIPTED_USAGE,
  type Stop,
} from '../model-call.ts';
import { newId, ParameterNames, Text, wordFrames } from './wire.ts';

const PATH = /\/models\/(.+):(generateContent|streamGenerateContent)$/;

const Part = z.object({
  text: z.string().optional(),
  functionCall: z.unknown().optional(),
  functionResponse: z.object({ response: z.record(z.string(), z.unknown()).default({}) }).optional(),
});
const Content = z.object({ role: z.string().optional(), parts: z.array(Part).default([]) });
const Declaration = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: ParameterNames,
  parametersJsonSchema: ParameterNames,
});
const Request = z.object({
  systemInstruction: z.object({ parts: Text }).optional(),
  contents: z.array(Content),
  tools: z.array(z.object({ functionDeclarations: z.array(Declaration).default([]) })).default([]),
  generationConfig: z
    .object({ responseJsonSchema: z.unknown().optional(), responseSchema: z.unknown().optional() })
    .optional(),
});

const USAGE = {
  promptTokenCount: SCRIPTED_USAGE.inputTokens,
  cachedContentTokenCount: SCRIPTED_USAGE.cacheReadTokens,
  candidatesTokenCount: SCRIPTED_USAGE.outputTokens,
  totalTokenCount: SCRIPTED_USAGE.inputTokens + SCRIPTED_USAGE.outputTokens,
};
const FINISH_REASONS = { cut: 'MAX_TOKENS', refusal: 'SAFETY' };
const STATUS_NAMES: Record<number, string> = {
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};

function entriesOf({ role, parts }: z.infer<typeof Content>): Entry[] {
  return parts.map(({ text = '', functionCall, functionResponse }) => {
    if (functionCall) return { role: 'call', text: JSON.stringify(functionCall) };
    if (!functionResponse) return { role: role === 'model' ? 'assistant' : 'user', text };
    const { response } = functionResponse;
    const output = response.output ?? response.error ?? response;
    return { role: 'result', text: typeof output === 'string' ? output : JSON.stringify(output) };
  });
}

function parse(body: unknown, path: string): ModelCall {
  const { systemInstruction, contents, tools, generationConfig } = Request.parse(body);
  const [, model = '', method] = PATH.exec(path) ?? [];
  return {
    model,
    stream: method === 'streamGenerateContent',
    history: [{ role: 'system', text: systemInstruction?.parts ?? '' }, ...contents.flatMap(entriesOf)],
    tools: tools
      .flatMap((tool) => tool.functionDeclarations)
      .map((tool) => ({
        name: tool.name,
        description: tool.description,
        parameters: [...tool.parameters, ...tool.parametersJsonSchema],
      })),
    outputSchema: generationConfig?.responseJsonSchema ?? generationConfig?.responseSchema,
  };
}

function partOf(block: Block): object {
  if (block.type === 'call')
    return { functionCall: { id: newId('call'), name: block.name, args: block.input } };
  return block.type === 'text' ? { text: block.text } : { text: block.text, thought: true };
}

function candidates(blocks: Block[], finishReason?: string): object[] {
  return [{ index: 0, content: { role: 'model', parts: blocks.map(partOf) }, finishReason }];
}

function whole(blocks: Block[], model: string, stop?: Stop): object {
  return {
    candidates: candidates(blocks, stop ? FINISH_REASONS[stop] : 'STOP'),
    usageMetadata: USAGE,
    modelVersion: model,
  };
}

/** Google's client cannot read an event that holds either of these characters raw. */
function oneLine(data: object): string {
  return JSON.stringify(data).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

function* frames(blocks: Block[], model: string, stop?: Stop): Iterable<Frame> {
  for (const block of blocks) {
    if (block.type === 'call') continue;
    const frame = (text: string): Frame => ({
      data: oneLine({ candidates: candidates([{ ...block, text }]), modelVersion: model }),
    });
    // Gemini CLI takes each part of a thought for a whole summary.
    yield* block.type === 'text' ? wordFrames(block, frame) : [{ ...frame(block.text), wordOf: block }];
  }
  const calls = blocks.filter(({ type }) => type === 'call');
  yield { data: whole(calls.length > 0 ? calls : [{ type: 'text', text: '' }], model, stop) };
}

function error(code: number, message: string, retryAfter?: number): object {
  const status = STATUS_NAMES[code] ?? (code >= 500 ? 'INTERNAL' : 'INVALID_ARGUMENT');
  // This API states the wait in the body, and that is where its clients look.
  const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${retryAfter}s` };
  return { error: { code, message, status, details: retryAfter === undefined ? undefined : [retryInfo] } };
}

export const gemini: Api = { name: 'gemini', path: PATH, parse, whole, frames, error };
