import type { ServerResponse } from 'node:http';
import type { ModelFault } from '@harness-runtime/formats/internal';
import { type Delivery, passOn } from './delivery.ts';
import type { KeyedEndpoint } from './endpoint-directory.ts';
import type { ModelCall } from './model-call.ts';
import { type ModelRequest, Refusal } from './model-request.ts';
import type { Parser } from './parsing/parser.ts';
import { createRedactor, redact } from './redact.ts';
import type { CallEnding } from './reply-ending.ts';
import { faultIn, ReplyEnding } from './reply-ending.ts';
import { Tally } from './tally.ts';
import { restoreToolNames } from './tool-names.ts';
import { describeFailure, type Upstream, type UpstreamReply } from './upstream.ts';

const RETURNED_HEADERS =
  /^(content-type|cache-control|retry-after(-ms)?|x-should-retry|(x-)?request-id|(anthropic|x)-ratelimit-.+|openai-model|x-reasoning-included|x-codex-turn-state)$/;

const MAX_ERROR_BYTES = 16 * 2 ** 10;

export type Outcome = Pick<ModelCall, 'status' | 'usage' | 'estimated'>;

interface Exchange {
  upstream: Upstream;
  keyed: KeyedEndpoint;
  request: ModelRequest;
  parser: Parser;
  response: ServerResponse;
  /** Aborts when the execution ends. A harness that only hangs up is charged for the whole reply, which is read to its end. */
  signal: AbortSignal;
  /** Called when the last of the body has gone out. */
  onSent(): void;
  /** For a billable call, as it goes out. It is given the way to ask what the call has used so far. */
  begin?: ((soFar: Tally['soFar']) => void) | undefined;
  /**
   * For a billable call. It is called once, however the call ends, and awaited before the harness sees the end.
   * There is no `ending` when this side cut the call off.
   */
  settle?: ((outcome: Outcome, ending: CallEnding | undefined) => Promise<void>) | undefined;
}

/** Sends one request on, and the reply back as it arrives. Throws a `Refusal` when there is no reply. */
export async function relay({
  upstream,
  keyed,
  request,
  parser,
  response,
  signal,
  onSent,
  begin,
  settle,
}: Exchange): Promise<void> {
  const { method, path, headers, body } = request;
  const deliver: Delivery = request.deliver ?? passOn;
  const ending = new ReplyEnding(keyed);
  const tally =
    settle &&
    new Tally(body?.inputBytes ?? 0, async (json) => {
      const frames = await parser.readFrames({ json, api: keyed.endpoint.api });
      for (const { summary } of frames ?? []) ending.read(summary);
      return frames;
    });
  signal.throwIfAborted();
  if (response.destroyed) return;

  let reply: UpstreamReply;
  let wasSent = false;
  const onSending = (): void => {
    if (tally && !wasSent) begin?.(() => tally.soFar());
    wasSent = true;
  };
  try {
    reply = await upstream.send(keyed, {
      method,
      path,
      headers,
      body: body?.parts,
      signal,
      onSending,
      onSent,
    });
  } catch (error) {
    // A call that this side cut off may be well under way at the endpoint, and so is counted.
    await settle?.(
      signal.aborted && wasSent && tally ? await tally.finish() : { estimated: false },
      signal.aborted ? undefined : { fault: { kind: 'unreachable', said: describeFailure(keyed, error) } },
    );
    throw new Refusal(502, describeFailure(keyed, error));
  }

  const { status } = reply;
  const isError = status >= 400;
  const counting = isError ? undefined : tally;
  const redactor = createRedactor(keyed, isError);
  let settled: Promise<Outcome> | undefined;
  let errorBody = Buffer.alloc(0);
  const endingOf = (unusable: ModelFault | undefined): CallEnding | undefined => {
    if (isError) return { fault: faultIn(status, reply.headers, errorBody.toString(), keyed) };
    if (signal.aborted && !ending.isKnown) return undefined;
    return ending.finish(tally?.isFramed ?? false, unusable);
  };
  const count = async (unusable: ModelFault | undefined): Promise<Outcome> => {
    const outcome = { status, ...((await counting?.finish()) ?? { estimated: false }) };
    await settle?.(outcome, endingOf(unusable));
    return outcome;
  };
  const settleOnce = (unusable?: ModelFault): Promise<Outcome> => {
    settled ??= count(unusable);
    return settled;
  };
  async function* chunks(): AsyncIterable<Buffer> {
    for await (const chunk of body?.aliases.size ? restoreToolNames(reply.body, body.aliases) : reply.body) {
      if (isError && errorBody.length < MAX_ERROR_BYTES)
        errorBody = Buffer.concat([errorBody, chunk.subarray(0, MAX_ERROR_BYTES)]);
      await counting?.feed(chunk);
      yield redactor.push(chunk);
    }
    yield redactor.flush();
  }
  try {
    const metered = {
      status,
      headers: returnedHeaders(reply, keyed),
      chunks: chunks(),
      isOver: () => counting?.isOver ?? false,
      settle: settleOnce,
    };
    await deliver(metered, response);
  } catch {
    await settleOnce();
    // A reply that broke off must not look whole.
    response.destroy();
  } finally {
    reply.body.destroy();
  }
}

function returnedHeaders({ headers }: UpstreamReply, keyed: KeyedEndpoint): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => RETURNED_HEADERS.test(name))
      .map(([name, value]) => [name, name === 'content-type' ? String(value) : redact(String(value), keyed)]),
  );
}
