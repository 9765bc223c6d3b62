import { setTimeout as sleep } from 'node:timers/promises';
import type { ProtocolError } from '@harness-runtime/protocol';
import { messageOf, modelError } from '@harness-runtime/providers/internal';
import { APICallError, type LanguageModel, type LanguageModelMiddleware, wrapLanguageModel } from 'ai';
import type { Reporter } from '../reporter.ts';
import { shorten } from '../shorten.ts';
import type { Endpoint } from './endpoint.ts';

const RETRY_DELAYS_MS = [500, 1000, 2000];
const MAX_RETRY_AFTER_MS = 60_000;

type Stream = Awaited<ReturnType<NonNullable<LanguageModelMiddleware['wrapStream']>>>['stream'];
type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;

export interface AgentModel {
  id: string;
  /** The model as one agent uses it: what it says, spends and retries goes to that agent's reporter. */
  reportingTo(reporter: Reporter, onText: (text: string) => void): LanguageModel;
  /** A failed call under its stable code. */
  errorOf(error: unknown): ProtocolError;
}

export async function openModel({ api, url: baseURL, apiKey }: Endpoint, id: string): Promise<AgentModel> {
  // With no key at all, the Anthropic provider would send the one in the server's environment.
  const model =
    api === 'anthropic'
      ? (await import('@ai-sdk/anthropic')).createAnthropic({ baseURL, apiKey: apiKey || 'none' })(id)
      : (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
          name: 'endpoint',
          baseURL,
          apiKey,
          includeUsage: true,
        })(id);

  function errorOf(error: unknown): ProtocolError {
    const { statusCode } = (error ?? {}) as { statusCode?: unknown };
    const status = typeof statusCode === 'number' && statusCode >= 300 ? statusCode : undefined;
    const cause = apiKey ? messageOf(error).replaceAll(apiKey, '[hidden]') : messageOf(error);
    return modelError(status, shorten(cause, 1000));
  }

  /** The SDK's own retries would be silent. */
  async function withRetries<Result>(call: () => PromiseLike<Result>, reporter: Reporter): Promise<Result> {
    for (const [index, backOffMs] of RETRY_DELAYS_MS.entries()) {
      try {
        return await call();
      } catch (error) {
        if (!APICallError.isInstance(error) || !error.isRetryable) throw error;
        const delayMs = Math.max(backOffMs, Number(error.responseHeaders?.['retry-after']) * 1000 || 0);
        if (delayMs > MAX_RETRY_AFTER_MS) throw error;
        const cause = error.statusCode ? `answered ${error.statusCode}` : 'could not be reached';
        const retry = `Retry ${index + 1} of ${RETRY_DELAYS_MS.length} follows in ${delayMs / 1000} s.`;
        await reporter.notice('MODEL_RETRY', `The model endpoint ${cause}. ${retry}`);
        await sleep(delayMs, undefined, { signal: reporter.turn.signal });
      }
    }
    return call();
  }

  return {
    id,
    errorOf,
    reportingTo: (reporter, onText) =>
      wrapLanguageModel({
        model,
        middleware: {
          async wrapStream({ doStream }) {
            const { stream, ...rest } = await withRetries(doStream, reporter);
            return { ...rest, stream: stream.pipeThrough(reporting(reporter, onText)) };
          },
        },
      }),
  };
}

/** It sits before the SDK's loop, so a reply is in the log before its calls start, and a slow store pauses the model. */
function reporting(
  reporter: Reporter,
  onText: (text: string) => void,
): TransformStream<StreamPart, StreamPart> {
  const { turn, parentCallId } = reporter;
  const message = { messageId: reporter.newId('message'), parentCallId };
  let hasText = false;

  async function report(part: StreamPart): Promise<void> {
    if (part.type === 'reasoning-delta') {
      await turn.emit({ type: 'output.reasoning.delta', data: { ...message, text: part.delta } });
    } else if (part.type === 'text-delta' && part.delta !== '') {
      hasText = true;
      onText(part.delta);
      await turn.emit({ type: 'output.text.delta', data: { ...message, text: part.delta } });
    } else if (part.type === 'finish') {
      if (hasText) await turn.emit({ type: 'output.text.done', data: message });
      const { inputTokens: input, outputTokens: output } = part.usage;
      if (input.total === undefined || output.total === undefined) return;
      await reporter.addUsage({
        inputTokens: input.total,
        outputTokens: output.total,
        cacheReadTokens: input.cacheRead,
        cacheWriteTokens: input.cacheWrite,
      });
    }
  }

  return new TransformStream({
    async transform(part, stream) {
      await report(part);
      stream.enqueue(part);
    },
  });
}
