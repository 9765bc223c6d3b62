import type {
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import type { CallTerms } from '../../neutral.ts';
import { openOfflineModel } from '../language-model.ts';
import { outputRequestOf } from '../request/response-format.ts';
import { nameForVendor } from '../tool-names.ts';
import type { Target, VendorReader } from '../vendor.ts';
import type { Frame } from './frames.ts';

/** Has the SDK read the frames of a reply. A whole reply gives the same parts as a stream. */
export async function* sdkPartsOf(
  frames: AsyncGenerator<Frame, void>,
  reader: VendorReader,
  terms: CallTerms,
  target: Target,
): AsyncGenerator<LanguageModelV4StreamPart> {
  const first = await frames.next();
  const modelFor = (body: string | ReadableStream<Uint8Array>) =>
    openOfflineModel(target.api, terms.model, () => new Response(body));
  if (first.value?.type === 'whole') {
    const model = await modelFor(JSON.stringify(reader.screenWhole(first.value.fields)));
    yield* asStream(await model.doGenerate(optionsOf(terms, target)), target);
    return;
  }

  // The SDK's stream is closed in place of failing, so that it still gives what came before the failure.
  const ending: { failure?: unknown; isDone?: boolean } = {};
  async function* screened(): AsyncGenerator<Uint8Array> {
    try {
      for (let frame = first.value; frame; frame = (await frames.next()).value) {
        ending.isDone = frame.type === 'done';
        if (frame.type === 'done') return;
        const events = reader.screenEvent(frame.fields);
        if (events.length > 0)
          yield Buffer.from(events.map((each) => `data: ${JSON.stringify(each)}\n\n`).join(''));
        if (reader.isLast(frame.fields)) return;
      }
    } catch (failure) {
      ending.failure = failure;
    }
  }
  const model = await modelFor(ReadableStream.from(screened()));
  const parts = (await model.doStream(optionsOf(terms, target))).stream.getReader();
  let lacksReason = false;
  try {
    for (let part = (await parts.read()).value; part; part = (await parts.read()).value) {
      // Some servers of Chat Completions give no reason, and only mark the end of the stream.
      if (part.type === 'error' && /without a finish reason/.test(String(part.error))) lacksReason = true;
      else if (part.type !== 'finish') yield part;
      else if (ending.failure) break;
      else if (!lacksReason) yield part;
      else
        yield { ...part, finishReason: { unified: ending.isDone ? 'other' : 'interrupted', raw: undefined } };
    }
  } catch (error) {
    throw ending.failure ?? error;
  } finally {
    // This would wait for an endpoint that is silent.
    parts.cancel().catch(() => {});
  }
  if (ending.failure) throw ending.failure;
}

/** As much of the call as decides how the SDK reads its reply. */
function optionsOf(terms: CallTerms, target: Target): LanguageModelV4CallOptions {
  const nameOnly = ({ name }: { name: string }) =>
    ({ type: 'function', name: nameForVendor(target.api, name), inputSchema: {} }) as const;
  return {
    prompt: [{ role: 'user', content: [{ type: 'text', text: '.' }] }],
    tools: terms.tools.map(nameOnly),
    responseFormat: outputRequestOf(terms, target).responseFormat,
    providerOptions: { openai: { store: false }, anthropic: { includePings: true } },
  };
}

function* asStream(
  result: LanguageModelV4GenerateResult,
  { api }: Target,
): Generator<LanguageModelV4StreamPart> {
  for (const part of result.content) {
    const { providerMetadata } = part;
    // Gemini may cut one text into several parts.
    if (part.type === 'text' && api !== 'gemini') yield { type: 'text-start', id: '' };
    if (part.type === 'text') yield { type: 'text-delta', id: '', delta: part.text };
    else if (part.type === 'tool-call') yield part;
    else if (part.type === 'reasoning') {
      yield { type: 'reasoning-delta', id: '', delta: part.text };
      yield { type: 'reasoning-end', id: '', providerMetadata };
    }
  }
  yield { type: 'finish', finishReason: result.finishReason, usage: result.usage };
}
