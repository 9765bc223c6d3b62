import { type Client, ClientError, isTerminalState, ProtocolError } from '@harness-runtime/sdk';
import { Transcript } from './transcript.ts';

/** A browser has six connections to a host, for all its tabs. Executions beyond this many are polled. */
const MAX_STREAMS = 3;
const POLL_MS = 1000;
/** The SDK mends a broken stream in silence, so after this much silence a page is asked for, to learn the truth. */
const QUIET_MS = 2000;
const PAGE_SIZE = 1000;

let openStreams = 0;

export interface ExecutionViewState
  extends Pick<Transcript, 'execution' | 'events' | 'rows' | 'spans' | 'plan' | 'pendingActions'> {
  toolCalls: number;
  status: 'loading' | 'live' | 'reconnecting' | 'ended' | 'failed';
  /** Why the log cannot be read, when the status is `failed`. The execution's own error is in `execution`. */
  error: unknown;
  retry(): void;
}

/** Reads one log while anybody is subscribed: by pages up to the present, and by stream only from there. */
export class Follower {
  /** A new object for each frame in which something changed. Its lists grow in place. */
  view: ExecutionViewState;
  readonly #client: Client;
  readonly #id: string;
  readonly #transcript = new Transcript();
  readonly #listeners = new Set<() => void>();
  #reading: AbortController | undefined;
  #status: ExecutionViewState['status'] = 'loading';
  #error: unknown;
  #isFrameAsked = false;

  constructor(client: Client, id: string) {
    this.#client = client;
    this.#id = id;
    this.view = this.#snapshot();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    if (this.#listeners.size === 1) this.#start();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.#reading?.abort();
    };
  };

  readonly #start = (): void => {
    this.#reading?.abort();
    this.#reading = new AbortController();
    if (this.#status === 'failed') this.#show('loading');
    void this.#read(this.#reading.signal);
  };

  async #read(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !this.#hasEnded()) {
      try {
        // A hidden tab gives its connection to those that are looked at.
        if (!document.hidden) {
          await this.#catchUp(signal);
          if (openStreams < MAX_STREAMS && !this.#hasEnded()) await this.#stream(signal);
        }
      } catch (error) {
        if (signal.aborted) return;
        if (!isPassing(error)) return this.#show('failed', error);
        this.#show('reconnecting');
      }
      if (!this.#hasEnded()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    if (this.#hasEnded()) this.#show('ended');
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    while (!this.#hasEnded()) {
      const query = { after: this.#transcript.cursor, limit: PAGE_SIZE };
      const { events } = await this.#client.listEvents(this.#id, query, { signal });
      for (const event of events) this.#transcript.add(event);
      // A short page is near the present, which a fast agent would otherwise keep out of reach.
      if (events.length < PAGE_SIZE / 10 && !this.#hasEnded()) return this.#show('live');
    }
  }

  async #stream(reading: AbortSignal): Promise<void> {
    const stop = new AbortController();
    const signal = AbortSignal.any([reading, stop.signal]);
    const leave = (): void => stop.abort();
    document.addEventListener('visibilitychange', leave, { signal });
    const lose = (): void => {
      if (!signal.aborted) this.#show('reconnecting');
      leave();
    };
    addEventListener('offline', lose, { signal });
    let heard = this.#transcript.cursor;
    const watch = setInterval(async () => {
      const after = this.#transcript.cursor;
      const isQuiet = heard === after;
      heard = after;
      if (!isQuiet) return;
      const page = await this.#client.listEvents(this.#id, { after, limit: 1 }, { signal }).catch(() => null);
      if (!page) lose();
      else if (page.events.length > 0 && this.#transcript.cursor === after) leave();
    }, QUIET_MS);

    openStreams++;
    try {
      if (document.hidden) return;
      for await (const event of this.#client.streamEvents(this.#id, { after: heard, signal })) {
        this.#transcript.add(event);
        this.#show('live');
      }
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      openStreams--;
      clearInterval(watch);
      leave();
    }
  }

  #hasEnded(): boolean {
    const { execution } = this.#transcript;
    return execution !== undefined && isTerminalState(execution.state);
  }

  #show(status: ExecutionViewState['status'], error?: unknown): void {
    this.#status = status;
    this.#error = error;
    if (this.#isFrameAsked) return;
    this.#isFrameAsked = true;
    requestAnimationFrame(() => {
      this.#isFrameAsked = false;
      this.view = this.#snapshot();
      for (const listener of [...this.#listeners]) listener();
    });
  }

  #snapshot(): ExecutionViewState {
    const { execution, events, rows, spans, plan, pendingActions, toolCalls } = this.#transcript;
    const reading = { status: this.#status, error: this.#error, retry: this.#start };
    return { execution, events, rows, spans, plan, pendingActions, toolCalls, ...reading };
  }
}

function isPassing(error: unknown): boolean {
  if (error instanceof ClientError) return error.code === 'CONNECTION_FAILED';
  return error instanceof ProtocolError && ['RATE_LIMITED', 'STORE_UNAVAILABLE'].includes(error.code);
}
