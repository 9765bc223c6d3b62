import type { SessionHost } from '@harness-runtime/core';
import type { ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import {
  type HarnessProcess,
  type HarnessProcessOptions,
  skipped,
  startHarnessProcess,
} from './harness-process.ts';

export type RequestId = string | number;

/** A harness that speaks JSON-RPC, one message per line. Replies may omit the `jsonrpc` field. */
export interface JsonRpcPeer extends Omit<HarnessProcess, 'send'> {
  /** Rejects with a `JsonRpcError` when the harness refuses, and with the error of `ended` when it is gone. */
  request(method: string, params?: unknown): Promise<unknown>;
  notify(method: string, params?: unknown): void;
}

export interface JsonRpcOptions extends Omit<HarnessProcessOptions, 'onMessage'> {
  /** Reading pauses until it settles, so it must not wait for a person or for the reply to a request. */
  onNotification(method: string, params: unknown): void | Promise<void>;
  /**
   * Called in order with the notifications, but reading goes on while the result is awaited. Returning
   * `undefined` in place of a promise says that the method is unknown.
   */
  onRequest(method: string, params: unknown, id: RequestId): Promise<unknown> | undefined;
}

/** An error reply. Thrown by a request handler, it is sent as it is. */
export class JsonRpcError extends Error {
  override readonly name = 'JsonRpcError';
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

const ErrorReply = z
  .object({ code: z.number().catch(INTERNAL_ERROR), message: z.string(), data: z.unknown().optional() })
  .catch({ code: INTERNAL_ERROR, message: 'The error reply is malformed.' });

export async function startJsonRpc(host: SessionHost, options: JsonRpcOptions): Promise<JsonRpcPeer> {
  const { name, command, onNotification, onRequest, onNotice } = options;
  const pending = new Map<unknown, PromiseWithResolvers<unknown>>();
  let lastId = 0;
  let gone: ProtocolError | undefined;

  const started = startHarnessProcess(host, { name, command, onNotice, onMessage });
  const { send, ...harness } = await started;
  void harness.ended.then((error) => {
    gone = error;
    for (const { reject } of pending.values()) reject(error);
    pending.clear();
  });

  // The envelope is checked by hand because every text delta passes through here.
  function onMessage(message: Record<string, unknown>): void | Promise<void> {
    const { id, method, params } = message;
    if (typeof method !== 'string') return settle(message);
    if (typeof id !== 'string' && typeof id !== 'number') return onNotification(method, params);
    return serve(method, params, id);
  }

  function settle(message: Record<string, unknown>): void | Promise<void> {
    const waiting = pending.get(message.id);
    if (!waiting) return onNotice(skipped(name, `a message with the keys ${Object.keys(message)}`));
    pending.delete(message.id);
    if (message.error == null) return waiting.resolve(message.result);
    const error = ErrorReply.parse(message.error);
    waiting.reject(new JsonRpcError(error.code, error.message, error.data));
  }

  function serve(method: string, params: unknown, id: RequestId): void | Promise<void> {
    let answer: Promise<unknown> | undefined;
    try {
      answer = onRequest(method, params, id);
    } catch (error) {
      answer = Promise.reject(error);
    }
    void reply(id, answer ?? Promise.reject(new JsonRpcError(METHOD_NOT_FOUND, `Unknown method ${method}`)));
    if (!answer) return onNotice(skipped(name, `the request ${method}`));
  }

  async function reply(id: RequestId, answer: Promise<unknown>): Promise<void> {
    const outcome = await answer.then(
      (result) => ({ result: result ?? null }),
      (error) => ({ error: toErrorReply(error) }),
    );
    (await started).send({ jsonrpc: '2.0', id, ...outcome });
  }

  return {
    ...harness,
    notify: (method, params) => send({ jsonrpc: '2.0', method, params }),
    request(method, params) {
      if (gone) return Promise.reject(gone);
      const waiting = Promise.withResolvers<unknown>();
      pending.set(++lastId, waiting);
      send({ jsonrpc: '2.0', id: lastId, method, params });
      return waiting.promise;
    },
  };
}

function toErrorReply(error: unknown): z.infer<typeof ErrorReply> {
  if (error instanceof JsonRpcError) return { code: error.code, message: error.message, data: error.data };
  return { code: INTERNAL_ERROR, message: messageOf(error) };
}
