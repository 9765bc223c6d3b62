import { setTimeout as sleep } from 'node:timers/promises';
import {
  type FinishReason,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  type ToolSet,
  type TypedToolCall,
} from 'ai';
import type { Reporter } from '../reporter.ts';
import { type Failure, MAX_RETRIES, readFailure, retryDelayMs } from './failure.ts';
import type { AgentModel } from './language-model.ts';

export interface ModelRequest {
  instructions: string;
  messages: ModelMessage[];
  tools: ToolSet;
}

export interface Reply {
  text: string;
  /** What the history gains. The results of the calls are not among them. */
  messages: ModelMessage[];
  calls: TypedToolCall<ToolSet>[];
  finishReason: FinishReason;
}

/** A call that failed or was cancelled, with what the model had said by then. */
export interface NoReply {
  text: string;
  failure: Failure;
}

/** Calls the model until it replies or a retry is of no use. The SDK's own retries would be silent. */
export async function callModel(
  model: AgentModel,
  request: ModelRequest,
  reporter: Reporter,
): Promise<Reply | NoReply> {
  const { signal } = reporter.turn;
  const retries = new Map<Failure['kind'], number>();
  for (;;) {
    const outcome = await callOnce(model, request, reporter);
    if (!('failure' in outcome) || signal.aborted) return outcome;
    const { failure } = outcome;
    const retry = (retries.get(failure.kind) ?? 0) + 1;
    const delayMs = retryDelayMs(failure, retry);
    if (delayMs === undefined) return outcome;
    retries.set(failure.kind, retry);
    const next = `Retry ${retry} of ${MAX_RETRIES[failure.kind]} follows in ${delayMs / 1000} s.`;
    await reporter.notice('MODEL_RETRY', `The model endpoint ${causeOf(failure)}. ${next}`);
    await sleep(delayMs, undefined, { signal });
  }
}

/** A reply is in the log before its calls start, and a slow store pauses the model. */
async function callOnce(
  model: AgentModel,
  request: ModelRequest,
  reporter: Reporter,
): Promise<Reply | NoReply> {
  const { turn, parentCallId } = reporter;
  const message = { messageId: reporter.newId('message'), parentCallId };
  const errors: unknown[] = [];
  let text = '';
  try {
    const result = streamText({
      ...request,
      model: model.language,
      abortSignal: turn.signal,
      maxRetries: 0,
      telemetry: { isEnabled: false },
      // The agent can write to its history, and a URL there must not make the server fetch it.
      experimental_download: async (urls) => urls.map(() => null),
      onWarning: () => {},
      onError: () => {},
    });
    for await (const part of result.stream) {
      if (part.type === 'error') errors.push(part.error);
      else if (part.type === 'finish-step') await reportUsage(part.usage, reporter);
      else if (part.type === 'reasoning-delta' && part.text !== '')
        await turn.emit({ type: 'output.reasoning.delta', data: { ...message, text: part.text } });
      else if (part.type === 'text-delta' && part.text !== '') {
        text += part.text;
        await turn.emit({ type: 'output.text.delta', data: { ...message, text: part.text } });
      }
    }
    if (errors.length > 0) throw errors[0];
    const { toolCalls: calls, finishReason } = await result.finalStep;
    if (finishReason === 'interrupted' || finishReason === 'error')
      throw new Error('The reply broke off before its end.');
    const messages = (await result.responseMessages).filter(({ role }) => role === 'assistant');
    return { text, messages, calls, finishReason };
  } catch (error) {
    return { text, failure: readFailure(errors[0] ?? error) };
  } finally {
    if (text !== '') await turn.emit({ type: 'output.text.done', data: message });
  }
}

async function reportUsage(usage: LanguageModelUsage, reporter: Reporter): Promise<void> {
  const { inputTokens, outputTokens } = usage;
  if (inputTokens === undefined || outputTokens === undefined) return;
  const { cacheReadTokens, cacheWriteTokens } = usage.inputTokenDetails;
  await reporter.addUsage({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens });
}

function causeOf({ kind, status }: Failure): string {
  if (status) return `answered ${status}`;
  return kind === 'empty' ? 'gave no whole reply' : 'could not be reached';
}
