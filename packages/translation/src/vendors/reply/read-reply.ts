import type { ModelFault } from '@harness-runtime/formats/internal';
import { clip, messageOf } from '@harness-runtime/util/internal';
import type { CallTerms, ReplyPart } from '../../neutral.ts';
import { loadVendor } from '../load-vendor.ts';
import type { Target } from '../vendor.ts';
import { Assembler } from './assembler.ts';
import { BROKE_OFF, brokenReply, FaultyReply, type ReplyHeaders, statedError } from './faults.ts';
import { errorTextOf, framesOf, type Pause } from './frames.ts';
import { sdkPartsOf } from './sdk-parts.ts';

const MAX_NOTICES = 10;

export interface VendorReply {
  status: number;
  headers: ReplyHeaders;
  body: AsyncIterable<Uint8Array>;
  pause?: Pause;
}

/** Reads a reply of any status, streamed or whole. It never throws, and lets go of the body once the reply has ended. */
export async function* readReply(
  terms: CallTerms,
  target: Target,
  reply: VendorReply,
): AsyncGenerator<ReplyPart> {
  const { status, headers, body, pause } = reply;
  const frames = framesOf(body, pause);
  try {
    if (status >= 300) throw statedError(status, await errorTextOf(body), headers);
    const leftOut = new Set<string>();
    const reader = (await loadVendor(target.api)).openReader((type) => {
      if (leftOut.size < MAX_NOTICES) leftOut.add(clip(String(type), 100));
    });
    const assembler = new Assembler(terms, target, reader);
    for await (const part of sdkPartsOf(frames, reader, terms, target)) {
      if (part.type === 'finish') yield* [...leftOut].map(noticeOf);
      yield* assembler.take(part);
      if (part.type === 'finish') return;
    }
    throw brokenReply(BROKE_OFF);
  } catch (error) {
    yield { type: 'fault', fault: faultOf(error, target) };
  } finally {
    // This would wait for an endpoint that is silent.
    frames.return().catch(() => {});
  }
}

function noticeOf(type: string): ReplyPart {
  const text = `The model's reply had a block of type "${type}", which cannot be translated and was left out.`;
  return { type: 'notice', text };
}

function faultOf(error: unknown, { api }: Target): ModelFault {
  if (error instanceof FaultyReply) return error.fault;
  return brokenReply(`The reply does not fit the format ${api}. ${clip(messageOf(error), 300)}`).fault;
}
