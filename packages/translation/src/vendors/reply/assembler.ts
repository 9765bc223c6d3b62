import type {
  LanguageModelV4StreamPart,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import type { CallTerms, ReplyPart } from '../../neutral.ts';
import { idForHarness } from '../call-ids.ts';
import { isFields, parseJson, textOf } from '../json.ts';
import { type Signed, type Signer, signerFor } from '../signature.ts';
import type { Target, VendorReader } from '../vendor.ts';
import { callForHarness } from './calls.ts';
import { stopReasonOf, usageOf } from './ending.ts';
import { brokenReply, FaultyReply } from './faults.ts';
import { MAX_REPLY_LENGTH, TOO_LARGE } from './frames.ts';

const PROGRESS: ReplyPart[] = [{ type: 'progress' }];
const MAX_CALLS = 1000;
const CUT_CALL = 'The reply broke off in the middle of a tool call.';

/**
 * Turns the SDK's parts into those of the neutral form. Calls, and all that follows the first, are held until the reply
 * has ended well: a harness runs a call at once, and would run it again after a retry.
 */
export class Assembler {
  readonly #terms: CallTerms;
  readonly #target: Target;
  readonly #reader: VendorReader;
  readonly #signer: Signer;
  readonly #held: (ReplyPart | LanguageModelV4ToolCall)[] = [];
  /** The ids of the calls that have begun and not ended. */
  readonly #begun = new Set<string>();
  #reasoning: { text: string; metadata: SharedV4ProviderMetadata } | undefined;
  #hasText = false;
  #startsBlock = false;
  #callCount = 0;
  #length = 0;

  constructor(terms: CallTerms, target: Target, reader: VendorReader) {
    this.#terms = terms;
    this.#target = target;
    this.#reader = reader;
    this.#signer = signerFor(target, terms.model);
  }

  /** Throws what makes the reply worthless. */
  take(part: LanguageModelV4StreamPart): ReplyPart[] {
    if ('delta' in part) this.#length += part.delta.length;
    if (this.#length > MAX_REPLY_LENGTH) throw brokenReply(TOO_LARGE);
    if (this.#begun.size + this.#callCount > MAX_CALLS)
      throw brokenReply(`The reply has more than ${MAX_CALLS} tool calls.`);
    switch (part.type) {
      case 'text-start':
        this.#startsBlock = this.#hasText;
        return [];
      case 'text-delta':
        return part.delta ? this.#addText(part.delta) : [];
      case 'reasoning-start':
        this.#addReasoning('', part.providerMetadata);
        return PROGRESS;
      case 'reasoning-delta':
        this.#addReasoning(part.delta, part.providerMetadata);
        return part.delta ? this.#inOrder({ type: 'reasoning', text: part.delta }) : [];
      case 'reasoning-end':
        this.#addReasoning('', part.providerMetadata);
        return this.#endReasoning();
      case 'tool-input-start':
        this.#begun.add(part.id);
        return PROGRESS;
      case 'tool-input-delta':
      case 'ping':
        return PROGRESS;
      case 'tool-call':
        this.#begun.delete(part.toolCallId);
        this.#held.push(part);
        this.#callCount++;
        return [];
      case 'error':
        throw part.error;
      case 'finish':
        return this.#finish(part);
      default:
        return [];
    }
  }

  #inOrder(part: ReplyPart): ReplyPart[] {
    if (this.#held.length === 0) return [part];
    this.#held.push(part);
    return PROGRESS;
  }

  #addText(text: string): ReplyPart[] {
    const part: ReplyPart = this.#startsBlock
      ? { type: 'text', text, startsBlock: true }
      : { type: 'text', text };
    this.#hasText = true;
    this.#startsBlock = false;
    return this.#inOrder(part);
  }

  #addReasoning(text: string, metadata: SharedV4ProviderMetadata | undefined): void {
    this.#reasoning ??= { text: '', metadata: {} };
    this.#reasoning.text += text;
    if (metadata) this.#reasoning.metadata = metadata;
  }

  #endReasoning(): ReplyPart[] {
    if (!this.#reasoning) return [];
    const { text, metadata } = this.#reasoning;
    this.#reasoning = undefined;
    const signature = this.#pack(this.#reader.signReasoning(text, metadata));
    return text || signature ? this.#inOrder({ type: 'reasoning-end', signature }) : [];
  }

  #pack(signed: Signed | undefined): string | undefined {
    return signed && this.#signer.pack(signed);
  }

  #finish({ finishReason, usage }: Extract<LanguageModelV4StreamPart, { type: 'finish' }>): ReplyPart[] {
    const calls = this.#held.filter((part) => part.type === 'tool-call');
    const isWhole = ({ input }: LanguageModelV4ToolCall): boolean => isFields(parseJson(input));
    const hasNoReason =
      finishReason.raw === undefined && ['other', 'interrupted'].includes(finishReason.unified);
    if (hasNoReason && (this.#begun.size > 0 || !calls.every(isWhole))) throw brokenReply(CUT_CALL);
    const isBlank = calls.length === 0 && !this.#hasText;
    if (isBlank && hasNoReason)
      throw new FaultyReply({ kind: 'empty', said: 'The reply ended with no answer.' });
    const stop = stopReasonOf(finishReason);
    if (stop === 'end' && this.#begun.size > 0) throw brokenReply(CUT_CALL);

    if (isBlank && finishReason.unified === 'tool-calls')
      throw brokenReply('The reply ends for a tool call, but has none.');

    // Some servers close the JSON of a call that was cut, so the last one is never trusted.
    const uncut = this.#begun.size > 0 ? calls : calls.slice(0, -1);
    const kept = new Set(stop === 'end' ? calls : stop === 'length' ? uncut.filter(isWhole) : []);
    const parts = this.#endReasoning().filter(({ type }) => type !== 'progress');
    const signature = kept.size > 0 && this.#pack(this.#reader.signCalls?.());
    if (signature) parts.push({ type: 'reasoning-end', signature });
    const ids = new Set<string>();
    for (const part of this.#held) {
      if (part.type !== 'tool-call') parts.push(part);
      else if (kept.has(part)) parts.push(...this.#callParts(part, ids));
    }
    if (stop === 'length' && (kept.size < calls.length || this.#begun.size > 0))
      parts.push({
        type: 'notice',
        text: "A tool call was cut at the model's limit on output tokens, and did not run.",
      });
    const reason = stop === 'end' && kept.size > 0 ? 'calls' : stop;
    return [...parts, { type: 'finish', reason, usage: usageOf(usage) }];
  }

  #callParts(call: LanguageModelV4ToolCall, ids: Set<string>): ReplyPart[] {
    const { name, input, notice } = callForHarness(call, this.#terms.tools, this.#target.api);
    if (!name.trim()) throw brokenReply('The reply has a tool call with no name.');
    const id = idForHarness(call.toolCallId, ids);
    ids.add(id);
    const { google, endpoint } = call.providerMetadata ?? {};
    const data = textOf((google ?? endpoint)?.thoughtSignature);
    const signature = this.#pack(data ? { kind: 'call', text: '', data } : undefined);
    const part: ReplyPart = { type: 'call', id, name, input, signature };
    return notice ? [{ type: 'notice', text: notice }, part] : [part];
  }
}
