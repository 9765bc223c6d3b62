import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from '@harness-runtime/core';
import type { MeteredWork } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { AdmittedBody, BodyRoom } from '@harness-runtime/server/internal';
import type { ChosenEndpoint, EndpointDirectory, KeyedEndpoint } from './endpoint-directory.ts';
import type { Format } from './formats/format.ts';
import { FORMATS } from './formats/index.ts';
import type { Account, OpenCall } from './ledger-interface.ts';
import { type ModelCall, targetOf } from './model-call.ts';
import { MAX_CALL_BYTES, Refusal, readModelRequest } from './model-request.ts';
import type { CallWatch } from './model-watch.ts';
import { parserFor } from './parsing/parser.ts';
import { type Outcome, relay } from './relay.ts';
import type { Translator } from './translation/translator.ts';
import type { Upstream } from './upstream.ts';

/** Bounds both the memory that one execution can take and how far it can run over a cap. */
const MAX_CALLS_AT_ONCE = 32;

interface SessionParts {
  token: string;
  /** As it was when the execution began. */
  chosen: ChosenEndpoint;
  /** Present when the harness does not speak the endpoint's API. */
  translator: Translator | undefined;
  work: MeteredWork;
  watch: CallWatch;
  account: Account;
  directory: EndpointDirectory;
  upstream: Upstream;
  room: BodyRoom;
  logger: Pick<Logger, 'error'>;
  onCall: ((call: ModelCall) => void) | undefined;
}

/** What a token is good for while one execution runs: calls in one format, charged to one account. */
export class GatewaySession {
  readonly #parts: SessionParts;
  readonly #format: Format;
  readonly #calls = new Map<Promise<void>, () => void>();

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#format = FORMATS[parts.chosen.harnessApi];
  }

  serve(request: IncomingMessage, response: ServerResponse): void {
    if (this.#calls.size >= MAX_CALLS_AT_ONCE) {
      const message = `An execution may have ${MAX_CALLS_AT_ONCE} model calls under way. Wait for one to end.`;
      refuse(response.setHeader('retry-after', 1), this.#format, new Refusal(429, message));
      return;
    }
    const { socket } = request;
    const ended = new AbortController();
    const { room, work } = this.#parts;
    const body = room.admit(
      work.tenant,
      Number(request.headers['content-length']) || MAX_CALL_BYTES,
      request.iterator({ destroyOnReturn: false }),
    );
    const call: Promise<void> = this.#call(request, body, response, ended.signal)
      .catch((error) => {
        if (!response.destroyed && !socket.destroyed) refuse(response, this.#format, this.#refusalFor(error));
      })
      .finally(() => {
        body.leave();
        this.#calls.delete(call);
      });
    this.#calls.set(call, () => {
      ended.abort();
      body.leave();
      socket.destroy();
    });
  }

  /** Cuts off the calls under way, and resolves once they are charged. */
  async end(): Promise<void> {
    for (const cutOff of this.#calls.values()) cutOff();
    await Promise.all(this.#calls.keys());
  }

  async #call(
    incoming: IncomingMessage,
    { chunks, leave }: AdmittedBody,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { token, translator, work, account, upstream } = this.#parts;
    const keyed = await this.#orStop(this.#findEndpoint());
    const parser = parserFor(work.tenant);
    const context = { token, endpoint: keyed.endpoint, chunks, parser };
    const request = await (translator?.read(incoming, response, keyed, context) ??
      readModelRequest(incoming, context));
    if (!request) return;
    const exchange = { upstream, keyed, request, parser, response, signal, onSent: leave };
    if (request.model === undefined || !request.body) return relay(exchange);

    const target = targetOf(keyed.endpoint, request.model);
    await this.#orStop(account.authorize(target));
    const startedAt = Date.now();
    const onEnding = this.#parts.watch.begin({
      endpointId: target.endpointId,
      model: target.model,
      ...request.body.outline,
    });
    const { id: executionId, conversationId } = work.execution;
    const owner = { tenant: work.tenant, conversationId, executionId, providerId: work.provider.manifest.id };
    const callWith = <Used extends Outcome>(outcome: Used): ModelCall & Used => ({
      ...target,
      ...owner,
      startedAt,
      endedAt: Date.now(),
      ...outcome,
    });
    let open: OpenCall | undefined;
    let isSettled = false;
    await relay({
      ...exchange,
      begin(soFar) {
        // A call that was cut off while it was connecting can begin after its end.
        if (!isSettled) open = account.track(() => callWith(soFar()));
      },
      settle: (outcome, ending) => {
        isSettled = true;
        if (ending) onEnding(ending);
        return this.#settle(callWith(outcome), open);
      },
    });
  }

  #findEndpoint(): Promise<KeyedEndpoint> {
    const { directory, work, chosen } = this.#parts;
    return directory.chooseAgain(work, chosen);
  }

  /** Fails the execution if the step fails. The harness gets a 400, which none of them retries. */
  async #orStop<Value>(step: Promise<Value>): Promise<Value> {
    try {
      return await step;
    } catch (error) {
      throw new Refusal(400, this.#stop(error).message);
    }
  }

  #stop(error: unknown): ProtocolError {
    const reason = error instanceof ProtocolError ? error : this.#interruption(error);
    this.#parts.work.stop(reason);
    return reason;
  }

  #interruption(error: unknown): ProtocolError {
    this.#log(error, 'The gateway could not use the store');
    const message = "The server could not meter a model call. See the server's log, and run the task again.";
    return new ProtocolError('INTERRUPTED', message, { cause: error });
  }

  async #settle(ended: ModelCall, open: OpenCall | undefined): Promise<void> {
    const { work, account, onCall } = this.#parts;
    let call = ended;
    try {
      if (call.usage) {
        const { usage, totals } = await account.charge({ ...call, usage: call.usage }, open);
        call = { ...call, usage };
        work.onUsage(totals);
      } else await open?.end();
    } catch (error) {
      // Spending that cannot be recorded must not go on.
      work.stop(this.#interruption(error));
    }
    try {
      onCall?.(call);
    } catch (error) {
      this.#log(error, 'An observer of model calls failed');
    }
  }

  #refusalFor(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    this.#log(error, 'A model call failed in the gateway');
    return new Refusal(500, "The model gateway failed. See the server's log.");
  }

  #log(error: unknown, message: string): void {
    this.#parts.logger.error({ err: error, executionId: this.#parts.work.execution.id }, message);
  }
}

export function refuse(response: ServerResponse, format: Format, { status, message }: Refusal): void {
  const isFinal = status < 500 && status !== 429;
  response
    .writeHead(status, { 'content-type': 'application/json', ...(isFinal && { 'x-should-retry': 'false' }) })
    .end(JSON.stringify(format.errorBody(status, message)));
}
