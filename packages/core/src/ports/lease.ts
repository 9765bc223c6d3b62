/** The right to run one execution, until the run returns. On one machine most of its methods do nothing. */
export interface Lease {
  /** Without a slot, a run starts no harness. It only recovers, cancels, or withdraws overdue actions. */
  readonly hasSlot: boolean;
  /** Present when the last holder did not give the execution back, so that its harness may have been at work. */
  readonly crash: Crash | undefined;
  /** Aborts when the execution is no longer this node's. The store then refuses the run's appends. */
  readonly lost: AbortSignal;

  /** Whether another execution would start if this one gave its slot back. */
  isSlotWanted(): boolean;
  /** True if a tenant with fewer slots waits for one that nobody has offered yet. The run must then suspend. */
  offerSlot(): boolean;
  /** Whether this node lacks what `needOf` gave, and another has it. */
  isReadyOnlyElsewhere(need: string): Promise<boolean>;

  /** Brings the conversation's files to this node. A second call does nothing more. */
  checkOut(): Promise<void>;
  /** Saves the files and the resume tokens, before the event that lets another node go on from there. */
  save(): Promise<void>;
  /** For a run that goes on after `save`, and so changes the files again. */
  reopen(): Promise<void>;
  saveResumeToken(providerId: string, token: string): Promise<void>;
  /** Awaited before a harness is told the outcome of an action. It is the source of `Crash.heardUpTo`. */
  noteHeard(sequence: number): Promise<void>;
}

/** What is known, beside the log, of a run that was cut off. Both are sequence numbers of that log. */
export interface Crash {
  /** The files hold the effects of the calls up to here. It is `Infinity` where no file can have been lost. */
  filesUpTo: number;
  /** No harness heard the outcome of an action that was logged after this. */
  heardUpTo: number;
}

/** How a run returned. */
export type Outcome = { type: 'ended' } | Parked;

/** No harness has the execution, and the log says all that the next run needs. */
export interface Parked {
  type: 'parked';
  /** The provider that it is on, and the fallbacks that are left, each as `needOf` gives it. */
  providerIds: readonly string[];
  /** How long until the first of its pending actions is overdue. */
  dueInMs?: number | undefined;
}
