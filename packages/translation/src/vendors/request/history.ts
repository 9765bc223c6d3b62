import type {
  LanguageModelV4Prompt,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import { SIGNATURE_KEY } from '../../neutral.ts';
import { idsForVendor } from '../call-ids.ts';
import { type Fields, fieldsOf, isFields, mapKeys, parseJson, textOf } from '../json.ts';
import { type Signer, signerFor } from '../signature.ts';
import { INVALID_CALL, nameForVendor, parameterForVendor } from '../tool-names.ts';
import type { VendorWriter, Writing } from '../vendor.ts';
import { cacheMarkOf } from './cache-mark.ts';
import { joinedText, outputParts, textParts, type UserPart, userParts } from './content.ts';
import { type AssistantPart, type Round, type Rounds, roundsOf } from './rounds.ts';

/**
 * A prompt that any vendor takes. It begins and ends with the user's side, and the sides take turns. Each call has one
 * result, straight after its message and in its order. No part is empty.
 */
export function writeHistory(
  writer: VendorWriter,
  writing: Writing,
  instruction = '',
): LanguageModelV4Prompt {
  return new History(writer, writing).write(instruction);
}

class History {
  readonly #writer: VendorWriter;
  readonly #writing: Writing;
  readonly #sorted: Rounds;
  readonly #signer: Signer;
  readonly #idOf: ReturnType<typeof idsForVendor>;
  readonly #prompt: LanguageModelV4Prompt = [];

  constructor(writer: VendorWriter, writing: Writing) {
    const { call, target } = writing;
    this.#writer = writer;
    this.#writing = writing;
    this.#sorted = roundsOf(call.prompt);
    this.#signer = signerFor(target, call.model);
    this.#idOf = idsForVendor(target.api, call.model);
  }

  write(instruction: string): LanguageModelV4Prompt {
    for (const { text, providerOptions } of [...this.#sorted.system, ...textParts(instruction)])
      this.#prompt.push({ role: 'system', content: text, providerOptions });
    for (const round of this.#sorted.rounds) this.#addRound(round);
    this.#giveModelTheTurn();
    return this.#prompt;
  }

  /** Newer models refuse to go on from a reply that has been begun for them. */
  #giveModelTheTurn(): void {
    const role = this.#prompt.at(-1)?.role;
    if (role !== 'user' && role !== 'tool') this.#tell(textParts('Continue.'));
  }

  #addRound({ reply, told }: Round): void {
    const results: LanguageModelV4ToolResultPart[] = [];
    const files: UserPart[] = [];
    const content = this.#withOwnReasoning(reply).map((part) => {
      if (part.type !== 'tool-call') return part;
      const { call, result } = this.#exchangeOf(part.given, files);
      results.push(result);
      const signed = part.signature && { google: { thoughtSignature: part.signature } };
      return { ...call, providerOptions: { ...cacheMarkOf(part.given), ...signed } };
    });
    if (content.length > 0) {
      this.#giveModelTheTurn();
      this.#prompt.push({ role: 'assistant', content });
    }
    if (results.length > 0) this.#prompt.push({ role: 'tool', content: results });
    this.#tell([...files, ...told.flatMap((part) => this.#toldParts(part))]);
  }

  #tell(content: UserPart[]): void {
    const last = this.#prompt.at(-1);
    if (last?.role === 'user') for (const part of content) last.content.push(part);
    else if (content.length > 0) this.#prompt.push({ role: 'user', content });
  }

  #toldParts(part: Round['told'][number]): UserPart[] {
    if (part.type !== 'tool-result') return userParts(part, this.#writer, this.#writing);
    const parts = outputParts(part.output, this.#writer, this.#writing);
    return [...textParts('An earlier tool call gave this result:'), ...parts];
  }

  /** Keeps only the reasoning that this model signed. A harness may have kept a signature on either kind of part. */
  #withOwnReasoning(reply: AssistantPart[]): ReplyContent[] {
    const content: ReplyContent[] = [];
    let signature: string | undefined;
    for (const part of reply) {
      const signed = this.#signer.unpack(part.providerOptions?.[SIGNATURE_KEY]?.signature);
      if (signed?.kind === 'call') signature = signed.data;
      else if (signed) {
        const at = part.type === 'reasoning' ? content.length : content.findLastIndex(isReasoning) + 1;
        content.splice(at, 0, this.#writer.reasoningPart(signed));
      }
      if (part.type === 'text') content.push(...textParts(part.text, part));
      else if (part.type === 'file') this.#writing.omitted.add('a file that a model made');
      else if (part.type === 'tool-call') {
        content.push({ type: 'tool-call', given: part, signature });
        signature = undefined;
      }
    }
    // Anthropic and OpenAI refuse reasoning that led to nothing.
    return content.slice(0, content.findLastIndex((part) => !isReasoning(part)) + 1);
  }

  /** Adds to `files` those that the vendor takes only from the user. */
  #exchangeOf(
    given: LanguageModelV4ToolCallPart,
    files: UserPart[],
  ): { call: LanguageModelV4ToolCallPart; result: LanguageModelV4ToolResultPart } {
    const { api } = this.#writing.target;
    const input = inputOf(given);
    const isInvalid = given.toolName === INVALID_CALL && typeof input.tool === 'string';
    const toolName = nameForVendor(api, isInvalid ? textOf(input.tool) : given.toolName);
    const names = { toolName, toolCallId: this.#idOf(given.toolCallId, toolName) };
    const answer = this.#sorted.results.get(given);
    const failure = isInvalid
      ? `The tool did not run, because its arguments were not a JSON object. Call it again with valid JSON. You wrote: ${textOf(input.arguments)}`
      : 'The call was interrupted, and gave no result.';
    const output =
      answer && !isInvalid
        ? this.#outputOf(answer, toolName, files)
        : ({ type: 'error-text', value: failure } as const);
    const sent = isInvalid ? {} : mapKeys(input, (key) => parameterForVendor(api, key));
    return {
      call: { type: 'tool-call', ...names, input: sent },
      result: { type: 'tool-result', ...names, output, providerOptions: answer && cacheMarkOf(answer) },
    };
  }

  #outputOf(
    { output }: LanguageModelV4ToolResultPart,
    toolName: string,
    files: UserPart[],
  ): LanguageModelV4ToolResultPart['output'] {
    const parts = outputParts(output, this.#writer, this.#writing).flatMap((part): UserPart[] => {
      if (part.type === 'text') return [part];
      if (part.data.type === 'data' && this.#writer.takesFileInResult(part.mediaType, this.#writing))
        return [part];
      files.push(...textParts(`This file is part of the result of ${toolName}:`), part);
      return textParts('[A file follows in the next message.]');
    });
    if (parts.some((part) => part.type === 'file')) return { type: 'content', value: parts };
    const isError = output.type.startsWith('error') || output.type === 'execution-denied';
    return { type: isError ? 'error-text' : 'text', value: joinedText(parts, '\n') || '(no output)' };
  }
}

type ReplyContent =
  | Extract<AssistantPart, { type: 'text' | 'reasoning' }>
  | { type: 'tool-call'; given: LanguageModelV4ToolCallPart; signature: string | undefined };

function isReasoning(part: ReplyContent): boolean {
  return part.type === 'reasoning';
}

/** Anthropic and Gemini take only an object. */
function inputOf({ input }: LanguageModelV4ToolCallPart): Fields {
  if (typeof input !== 'string' || input === '') return fieldsOf(input);
  const parsed = parseJson(input);
  return isFields(parsed) ? parsed : { input };
}
