// Each vendor's own client, on a `fetch` that answers with what we write.
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { type CallTerms, encodeEvent, type ReplyPart, SERVED } from '../../src/served/index.ts';

export type Api = keyof typeof SERVED;
export const APIS = Object.keys(SERVED) as Api[];

export const PATHS: Record<Api, string> = {
  anthropic: '/v1/messages',
  openai: '/v1/responses',
  'openai-chat': '/v1/chat/completions',
  gemini: '/v1beta/models/m:generateContent',
};

/** What a client made of a reply. */
export interface Heard {
  text: string;
  calls: { id: string; name: string; input: unknown }[];
  stop: string;
  usage: { inputTokens: number; outputTokens: number; cacheReadTokens: number };
  /** The request with which its harness would go on. */
  next: object;
}

/** A stream has a piece for each event. */
export function piecesOf(api: Api, parts: ReplyPart[], terms: CallTerms): string[] {
  if (!terms.isStreamed) return [JSON.stringify(SERVED[api].writeReply(parts, terms))];
  return parts.flatMap(SERVED[api].streamWriter(terms)).map(encodeEvent);
}

export function responseOf(pieces: (string | Uint8Array)[], isStreamed: boolean): Response {
  const body = ReadableStream.from(pieces.map((piece) => Buffer.from(piece)));
  return new Response(body, {
    headers: { 'content-type': isStreamed ? 'text/event-stream' : 'application/json' },
  });
}

export function clientsOn(response: Response) {
  const options = {
    apiKey: 'dummy',
    baseURL: 'http://model.invalid',
    maxRetries: 0,
    fetch: async () => response,
  };
  const httpOptions = { baseUrl: options.baseURL, fetch: options.fetch };
  return {
    anthropic: () => new Anthropic({ ...options, authToken: null }),
    openai: () => new OpenAI(options),
    google: () => new GoogleGenAI({ apiKey: 'dummy', vertexai: false, httpOptions }),
  };
}

const model = 'm';
const prompt = { role: 'user', content: 'Go' } as const;

export const HEAR: Record<Api, (response: Response, isStreamed: boolean) => Promise<Heard>> = {
  async anthropic(response, isStreamed) {
    const { messages } = clientsOn(response).anthropic();
    const request = { model, max_tokens: 9, messages: [prompt] };
    const reply = await (isStreamed ? messages.stream(request).finalMessage() : messages.create(request));
    const { content, usage } = reply;
    return {
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      calls: content
        .filter((block) => block.type === 'tool_use')
        .map(({ id, name, input }) => ({ id, name, input })),
      stop: reply.stop_reason,
      usage: {
        inputTokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
        outputTokens: usage.output_tokens,
        cacheReadTokens: usage.cache_read_input_tokens,
      },
      next: { model, messages: [prompt, { role: 'assistant', content }] },
    };
  },

  async openai(response, isStreamed) {
    const { responses } = clientsOn(response).openai();
    const request = { model, input: 'Go' };
    const reply = await (isStreamed ? responses.stream(request).finalResponse() : responses.create(request));
    const { output, usage } = reply;
    return {
      text: reply.output_text,
      calls: output
        .filter((item) => item.type === 'function_call')
        .map((call) => ({ id: call.call_id, name: call.name, input: JSON.parse(call.arguments) })),
      stop: reply.incomplete_details?.reason ?? reply.status,
      usage: {
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cacheReadTokens: usage.input_tokens_details.cached_tokens,
      },
      next: { model, input: [prompt, ...output] },
    };
  },

  async 'openai-chat'(response, isStreamed) {
    const { completions } = clientsOn(response).openai().chat;
    const request = { model, messages: [prompt] };
    const { choices, usage } = await (isStreamed
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const [{ message, finish_reason }] = choices;
    return {
      text: message.content ?? '',
      calls: (message.tool_calls ?? [])
        .filter((call) => call.type === 'function')
        .map(({ id, function: call }) => ({ id, name: call.name, input: JSON.parse(call.arguments) })),
      stop: finish_reason,
      usage: {
        inputTokens: usage.prompt_tokens,
        outputTokens: usage.completion_tokens,
        cacheReadTokens: usage.prompt_tokens_details.cached_tokens,
      },
      next: { model, messages: [prompt, message] },
    };
  },

  async gemini(response, isStreamed) {
    const { models } = clientsOn(response).google();
    const request = { model, contents: 'Go' };
    const chunks = isStreamed
      ? await Array.fromAsync(await models.generateContentStream(request))
      : [await models.generateContent(request)];
    const parts = chunks.flatMap(({ candidates }) => candidates[0].content.parts);
    const { candidates, usageMetadata: usage } = chunks.at(-1);
    // Gemini CLI keeps no thoughts.
    const kept = parts.filter(({ thought }) => !thought);
    return {
      text: kept.map(({ text = '' }) => text).join(''),
      calls: kept.flatMap(({ functionCall: call }) =>
        call ? { id: call.id, name: call.name, input: call.args } : [],
      ),
      stop: candidates[0].finishReason,
      usage: {
        inputTokens: usage.promptTokenCount,
        outputTokens: usage.candidatesTokenCount + (usage.thoughtsTokenCount ?? 0),
        cacheReadTokens: usage.cachedContentTokenCount ?? 0,
      },
      next: { contents: [{ parts: [{ text: 'Go' }] }, { role: 'model', parts: kept }] },
    };
  },
};
