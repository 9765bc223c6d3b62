import { randomUUID } from 'node:crypto';
import type { ModelFault } from '@harness-runtime/formats/internal';
import type { ReplyPart, ReplyUsage, StopReason } from '../neutral.ts';
import type { ServedApi, ServerEvent } from './served-api.ts';

export type Writer = Pick<ServedApi, 'streamWriter' | 'writeReply' | 'writeCount'>;
export type CallPart = Extract<ReplyPart, { type: 'call' }>;

/** Its `text` is all that has come so far. */
export interface TextBlock {
  type: 'text' | 'reasoning';
  text: string;
  signature?: string | undefined;
}

export interface Ending {
  reason: StopReason;
  usage: ReplyUsage;
}

/** What one API sends at each step of a reply. Only one block is open at a time. */
export interface BlockEvents {
  start?(first: ReplyPart): ServerEvent[];
  open?(block: TextBlock): ServerEvent[];
  delta(text: string, block: TextBlock): ServerEvent[];
  close(block: TextBlock): ServerEvent[];
  call(call: CallPart): ServerEvent[];
  keepAlive(): ServerEvent[];
  finish(ending: Ending): ServerEvent[];
  fault(fault: ModelFault): ServerEvent[];
}

export const NO_USAGE: ReplyUsage = { inputTokens: 0, outputTokens: 0 };

/** Finds where the blocks of a reply begin and end. */
export function blockWriter(events: BlockEvents): (part: ReplyPart) => ServerEvent[] {
  let block: TextBlock | undefined;
  let hasStarted = false;
  let hasCalls = false;

  const close = (): ServerEvent[] => {
    const closed = block;
    block = undefined;
    return closed ? events.close(closed) : [];
  };
  const write = (type: TextBlock['type'], text: string, startsBlock = false): ServerEvent[] => {
    const sent: ServerEvent[] = [];
    if (block?.type !== type || startsBlock) {
      sent.push(...close());
      block = { type, text: '' };
      sent.push(...(events.open?.(block) ?? []));
    }
    block.text += text;
    return text ? [...sent, ...events.delta(text, block)] : sent;
  };
  const eventsOf = (part: ReplyPart): ServerEvent[] => {
    switch (part.type) {
      case 'text':
        return part.text ? write('text', part.text, part.startsBlock) : [];
      case 'reasoning':
        return part.text ? write('reasoning', part.text) : [];
      case 'reasoning-end': {
        if (block?.type !== 'reasoning' && !part.signature) return [];
        const opened = write('reasoning', '');
        if (block) block.signature = part.signature;
        return [...opened, ...close()];
      }
      case 'call':
        hasCalls = true;
        return [...close(), ...events.call(part)];
      case 'progress':
        return events.keepAlive();
      case 'notice':
        return [];
      case 'finish': {
        // Some servers end a reply that has calls as they end any other.
        const isWhole = part.reason === 'end' || part.reason === 'calls';
        const reason = isWhole ? (hasCalls ? 'calls' : 'end') : part.reason;
        return [...close(), ...events.finish({ reason, usage: part.usage ?? NO_USAGE })];
      }
      case 'fault':
        // An open block stays open, or the harness would keep it as a whole one.
        return events.fault(part.fault);
    }
  };
  return (part) => {
    if (hasStarted || part.type === 'notice') return eventsOf(part);
    hasStarted = true;
    return [...(events.start?.(part) ?? []), ...eventsOf(part)];
  };
}

/** The blocks of a whole reply. */
export function blocksOf(parts: readonly ReplyPart[]): Ending & { blocks: (TextBlock | CallPart)[] } {
  const blocks: (TextBlock | CallPart)[] = [];
  let ending: Ending | undefined;
  const none = (): ServerEvent[] => [];
  const keep = (block: TextBlock | CallPart): ServerEvent[] => {
    blocks.push(block);
    return [];
  };
  const finish = (given: Ending): ServerEvent[] => {
    ending = given;
    return [];
  };
  parts.forEach(blockWriter({ delta: none, close: keep, call: keep, keepAlive: none, finish, fault: none }));
  if (!ending) throw new Error('A whole reply must end with a finish part.');
  return { blocks, ...ending };
}

/** Text that is no JSON goes to the harness as it is, which then tells the model of its mistake. */
export function parsedInput({ input }: CallPart): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
