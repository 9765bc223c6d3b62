import { once, setMaxListeners } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Execution } from '@harness-runtime/protocol';
import { sessionIdOf } from '../ids.ts';
import { listed, watchArrivals } from './arrivals.ts';
import type { FeedFrame } from './event-schemas.ts';
import { ResponseFold } from './fold.ts';
import type { Scope } from './reader.ts';

/** The store announces events of a known execution, and not new executions, so those are looked for. */
const LOOK_EVERY_MS = 250;
/** In the order of a life, so that an execution that moves on between two lists is still in one of them. */
const LIVE_STATES = [
  'queued',
  'starting',
  'awaiting_approval',
  'awaiting_input',
  'running',
  'cancelling',
] as const;

type Send = (frames: FeedFrame[]) => Promise<void>;

/** Server-sent events for all of the caller's tasks on a harness, until the signal aborts. */
export async function* feedOf(scope: Scope, harnessId: string, left: AbortSignal): AsyncGenerator<string> {
  const ended = new AbortController();
  const signal = AbortSignal.any([left, ended.signal]);
  const merged = new PassThrough({ objectMode: true, highWaterMark: 1, signal });
  setMaxListeners(0, signal, merged);
  const fail = (error: Error): void => void merged.destroy(error);
  const send: Send = async (frames) => {
    const text = frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join('');
    if (text && !merged.write(text)) await once(merged, 'drain', { signal });
  };

  const following = new Set<string>();
  function follow(execution: Execution, replayUpTo: number): void {
    if (following.has(execution.id) || scope.harnesses.idOf(execution) !== harnessId) return;
    following.add(execution.id);
    relay(scope, execution, replayUpTo, send, signal).then(
      () => following.delete(execution.id),
      (error) => error.code === 'NOT_FOUND' || fail(error),
    );
  }

  async function watch(): Promise<never> {
    const arrivals = await watchArrivals(scope);
    const live: Execution[] = [];
    for (const state of LIVE_STATES) for await (const each of listed(scope, { state })) live.push(each);
    const fresh = await arrivals();
    merged.write(': connected\n\n');
    for (const execution of fresh) follow(execution, 0);
    for (const execution of live) follow(execution, execution.lastSequence);
    while (true) {
      await sleep(LOOK_EVERY_MS, undefined, { signal });
      for (const execution of await arrivals()) follow(execution, 0);
    }
  }

  watch().catch(fail);
  try {
    yield* merged;
  } finally {
    ended.abort();
  }
}

async function relay(
  { call, harnesses }: Scope,
  { id, conversationId }: Execution,
  replayUpTo: number,
  send: Send,
  signal: AbortSignal,
): Promise<void> {
  const frames: FeedFrame[] = [];
  let isReplay = false;
  const fold = new ResponseFold(harnesses, (segment, event) => {
    const response_id = segment.id;
    const head = {
      session_id: sessionIdOf(conversationId),
      response_id,
      ...(isReplay && { replay: isReplay }),
    };
    if (event.type === 'response.created')
      frames.push({
        ...head,
        event: { type: 'harness.turn.started', user_text: segment.userText(), response_id },
      });
    frames.push({ ...head, event });
    // A response that had ended before the feed was opened is not caught up on.
    if (isReplay && segment.isOver) frames.length = 0;
  });
  for await (const events of call.runtime.streamEventBatches(id, { signal })) {
    for (const event of events) {
      isReplay = event.sequence <= replayUpTo;
      fold.take(event);
    }
    if ((events.at(-1)?.sequence ?? 0) >= replayUpTo) await send(frames.splice(0));
  }
}
