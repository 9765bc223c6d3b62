import { type MeteredWork, type ModelWatch, toExecutionError } from '@harness-runtime/core/internal';
import {
  describeFault,
  type FaultKind,
  faultError,
  type ModelFault,
} from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import type { CallOutline } from './call-outline.ts';
import type { CallEnding } from './reply-ending.ts';

/**
 * How many calls in a row may yield nothing. The limit for a thread is above the retries of every built-in harness
 * that ever gives up. The limit in all leaves room for subagents and side calls that fail side by side.
 */
const LIMITS = { outage: { ofThread: 100, inAll: 1000 }, other: { ofThread: 12, inAll: 50 } };
/**
 * How many answers in a row one thread may give with no tool call in any thread. A harness rightly asks again after a
 * hook, or after the report of each subagent. Some also do, for ever, when the endpoint gives no reason to stop.
 */
const MAX_ANSWERS_IN_A_ROW = 25;
/** A fallback waits for one retry, unless the endpoint asks for a longer wait than this. */
const MAX_WAIT_BEFORE_FALLBACK_MS = 5000;

const OUTAGES: readonly (FaultKind | undefined)[] = ['rate-limit', 'unavailable', 'unreachable'];
const ENDPOINT_CODES = ['MODEL_AUTH', 'MODEL_NO_CREDIT', 'MODEL_RATE_LIMITED', 'MODEL_UNAVAILABLE'];
const REQUEST_CODES = ['MODEL_REFUSED', 'MODEL_REJECTED', 'CONTEXT_EXCEEDED', 'OUTPUT_TRUNCATED'];

interface Call extends CallOutline {
  ending?: CallEnding;
}

type WatchParts = Pick<MeteredWork, 'hasFallback' | 'stop' | 'notify' | 'onContinuation'>;

/**
 * Decides from the calls that the gateway saw whether a turn failed, and with which code.
 * Retrying is left to the harness. A call that offers no tools is a side call, as for a title or a summary.
 */
export class CallWatch implements ModelWatch {
  readonly #parts: WatchParts;
  /** The latest call of the agent that the task was given to, which made the first call with tools. */
  #lead: Call | undefined;
  readonly #otherThreads = new Set<string>();
  #lastWithTools: Call | undefined;
  #last: Call | undefined;
  /** Which calls have yielded text or a tool call. */
  readonly #answered = { withTools: false, side: false };
  /** The answers of each thread since the last tool call. */
  readonly #answersInARow = new Map<string, number>();
  /** The calls that have yielded nothing since the last answer. */
  #fruitless: { thread: string; hasTools: boolean; isOutage: boolean }[] = [];
  #retryAt = 0;
  #hasEnded = false;
  readonly #retries = { gateway: 0, harness: 0 };

  constructor(parts: WatchParts) {
    this.#parts = parts;
  }

  begin(outline: CallOutline): (ending: CallEnding) => void {
    const call: Call = { ...outline };
    const before = call.hasTools ? this.#lastWithTools : this.#last;
    this.#last = call;
    if (call.hasTools) this.#follow(call);
    const { fault, lastWords } = before?.ending ?? {};
    if (before && fault?.kind === 'cut' && lastWords && call.size > before.size)
      this.#parts.onContinuation(lastWords);
    const isShorter = before !== undefined && fault?.kind === 'window' && call.size < before.size;
    return (ending) => {
      call.ending = ending;
      // A harness that drops one message at a time to fit the window is getting somewhere.
      if (!(isShorter && ending.fault?.kind === 'window')) this.#weigh(call, ending);
    };
  }

  /** Once the harness has returned, its last calls are weighed with the turn as a whole. */
  end(): void {
    this.#hasEnded = true;
  }

  isWaiting(): boolean {
    return performance.now() < this.#retryAt;
  }

  /**
   * Whether a retry needs a notice. The harness is heard only until the gateway has told of one, since some harnesses
   * announce a retry twice. Until then it may know more, as of a call that it gave up waiting for.
   */
  isNewRetry(teller: 'gateway' | 'harness' = 'harness'): boolean {
    const retries = this.#retries;
    if (teller === 'harness' && retries.gateway > 0) return false;
    retries[teller]++;
    return teller === 'harness' || retries.gateway > retries.harness;
  }

  assertAnswered(): void {
    const call = this.#decidingCall() ?? (this.#answered.side && !isCut(this.#last) ? undefined : this.#last);
    const fault = this.#faultOf(call);
    if (fault) throw faultError(fault, call);
  }

  explain(thrown: unknown): unknown {
    const { code, message, details } = toExecutionError(thrown);
    const blamesModel = ENDPOINT_CODES.includes(code) || REQUEST_CODES.includes(code);
    if (!blamesModel && (code !== 'PROVIDER_ERROR' || details?.mcpServer)) return thrown;
    const deciding = this.#decidingCall();
    // A side call can end a turn too, as when the history could not be summarised.
    const call = deciding?.ending?.fault || (deciding && !blamesModel) ? deciding : this.#last;
    const fault = this.#faultOf(call);
    if (fault) return faultError(fault, call);
    if (!call?.ending || !ENDPOINT_CODES.includes(code)) return thrown;
    return new ProtocolError(
      'PROVIDER_ERROR',
      `The model endpoint "${call.endpointId}" answered, but the harness could not use the answer. Try another model or harness. It reported: ${message}`,
      { details: { endpointId: call.endpointId, model: call.model } },
    );
  }

  #stop(error: ProtocolError): void {
    if (!this.#hasEnded) this.#parts.stop(error);
  }

  /** A blank reply is a fault only in a turn that did nothing, since a model may have no more to say after its tools. */
  #faultOf(call: Call | undefined): ModelFault | undefined {
    const { fault, isBlank } = call?.ending ?? {};
    return fault ?? (isBlank && !this.#answered.withTools ? { kind: 'empty' } : undefined);
  }

  /** A failed call starts no subagent, so a new thread after one is the same agent, compacted or on another model. */
  #follow(call: Call): void {
    const lead = this.#lead;
    const takesOver = lead?.ending?.fault && !this.#otherThreads.has(call.thread);
    if (!lead || lead.thread === call.thread || takesOver) this.#lead = call;
    else this.#otherThreads.add(call.thread);
    this.#lastWithTools = call;
  }

  /** Once the lead agent has given its answer, what still runs in the background decides nothing. */
  #decidingCall(): Call | undefined {
    const { fault, callsTool, isBlank } = this.#lead?.ending ?? { isBlank: true };
    // After a tool call the agent may have gone on in a new thread, as when it compacts.
    return !fault && (callsTool || isBlank) ? this.#lastWithTools : this.#lead;
  }

  #weigh(call: Call, { fault, isBlank, callsTool }: CallEnding): void {
    const { thread, hasTools } = call;
    if (!fault && !isBlank) {
      this.#answered[hasTools ? 'withTools' : 'side'] = true;
      if (callsTool) this.#answersInARow.clear();
      else if (hasTools) this.#countAnswer(call);
      // A summary is no progress for an agent that is refused again after each one.
      this.#fruitless = hasTools ? [] : this.#fruitless.filter((each) => each.hasTools);
      return;
    }
    const isOutage = OUTAGES.includes(fault?.kind);
    this.#fruitless.push({ thread, hasTools, isOutage });
    const alike = this.#fruitless.filter((each) => each.isOutage === isOutage);
    const count = alike.filter((each) => each.thread === thread).length;
    const { ofThread, inAll } = isOutage ? LIMITS.outage : LIMITS.other;
    if (count >= ofThread || alike.length >= inAll || this.#endsTurn(call, fault, count))
      this.#stop(faultError(fault ?? { kind: 'empty' }, call));
    else if (fault && (isOutage || fault.kind === 'empty')) this.#announce(call, fault);
  }

  #countAnswer({ thread, endpointId, model }: Call): void {
    const count = (this.#answersInARow.get(thread) ?? 0) + 1;
    this.#answersInARow.set(thread, count);
    if (count < MAX_ANSWERS_IN_A_ROW) return;
    const message = `The harness was stopped after ${count} answers in a row with no tool call. Check that the model endpoint "${endpointId}" ends each reply with a reason to stop, and that no hook always asks for more.`;
    this.#stop(new ProtocolError('PROVIDER_ERROR', message, { details: { endpointId, model } }));
  }

  /** A harness can often mend a refused request, by compacting or with another model, so that never ends a turn here. */
  #endsTurn(call: Call, fault: ModelFault | undefined, count: number): boolean {
    if (!fault) return false;
    const isLeadModel = call.hasTools && call.model === this.#lead?.model;
    // A 403 may be for one model only, or from a proxy.
    if (fault.kind === 'no-credit' || (fault.kind === 'auth' && fault.status !== 403)) return isLeadModel;
    if (!ENDPOINT_CODES.includes(faultError(fault).code) || !this.#parts.hasFallback()) return false;
    // Some harnesses make a side call first, and some never offer tools.
    if (!isLeadModel) return !this.#lead && count > 2;
    return count > 1 || (fault.retryAfterMs ?? 0) > MAX_WAIT_BEFORE_FALLBACK_MS;
  }

  #announce(call: Call, fault: ModelFault): void {
    const { retryAfterMs = 0 } = fault;
    this.#retryAt = Math.max(this.#retryAt, performance.now() + retryAfterMs);
    const wait = retryAfterMs > 0 ? ` It asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s.` : '';
    const message = `${describeFault(fault, call)}${wait} The harness may try again.`;
    if (this.isNewRetry('gateway')) this.#parts.notify({ code: 'MODEL_RETRY', message });
  }
}

function isCut(call: Call | undefined): boolean {
  return call?.ending?.fault?.kind === 'cut';
}
