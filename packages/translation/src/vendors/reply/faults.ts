import { faultStatedIn, type ModelFault } from '@harness-runtime/formats/internal';
import { clip } from '@harness-runtime/util/internal';

const MAX_SAID_LENGTH = 1000;

export type ReplyHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** Ends the reading of a reply. */
export class FaultyReply extends Error {
  readonly fault: ModelFault;

  constructor(fault: ModelFault) {
    super(fault.said);
    this.fault = fault;
  }
}

/** A reply that went wrong on its way or in the model. Another try may give a good one, so harnesses retry it. */
export function brokenReply(said: string): FaultyReply {
  return new FaultyReply({ kind: 'unavailable', said: clip(said, MAX_SAID_LENGTH) });
}

export const BROKE_OFF = 'The reply broke off before its end.';

/** An error that the endpoint states. One inside a stream has no `status`. */
export function statedError(status: number | undefined, text: string, headers?: ReplyHeaders): FaultyReply {
  const fault = faultStatedIn(status, text, headers);
  return new FaultyReply({ ...fault, said: clip(fault.said.trim(), MAX_SAID_LENGTH) });
}
