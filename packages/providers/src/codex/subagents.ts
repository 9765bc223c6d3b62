/** The threads that a conversation's own thread has started, directly or not. They outlast an execution. */
export class Subagents {
  readonly #rootId: string;
  readonly #parentCalls = new Map<string, string>();
  /** Approved calls whose thread is not yet known. Its first events can come before the item that names it. */
  #unmatched: string[] = [];

  constructor(rootId: string) {
    this.#rootId = rootId;
  }

  expect(callId: string): void {
    this.#unmatched.push(callId);
  }

  /** `threadId` is absent when the call started nothing. */
  started(callId: string, threadId: string | undefined): void {
    this.#unmatched = this.#unmatched.filter((each) => each !== callId);
    if (threadId) this.#parentCalls.set(threadId, callId);
  }

  /** `undefined` for the conversation's own thread. One that an earlier process started stands for its own call. */
  parentCallOf(threadId: string | undefined): string | undefined {
    if (threadId === undefined || threadId === this.#rootId) return undefined;
    return this.#parentCalls.get(threadId) ?? this.#unmatched.at(-1) ?? threadId;
  }
}
