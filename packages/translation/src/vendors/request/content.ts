import type {
  LanguageModelV4FilePart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolResultOutput,
} from '@ai-sdk/provider';
import type { VendorWriter, Writing } from '../vendor.ts';
import { cacheMarkOf, type Markable } from './cache-mark.ts';

export type UserPart = LanguageModelV4TextPart | LanguageModelV4FilePart;

/** A URL often comes with no exact type. */
export const COMMON_IMAGE = /^image(\/(png|jpeg|gif|webp|\*))?$/;
export const PDF = 'application/pdf';

/** Vendors refuse blank text, and half of a surrogate pair, which a harness leaves where it cuts a long text. */
export function textParts(text: string, marked: Markable = {}): LanguageModelV4TextPart[] {
  if (!/\S/.test(text)) return [];
  return [{ type: 'text', text: text.toWellFormed(), providerOptions: cacheMarkOf(marked) }];
}

/** A file that the vendor would refuse becomes a note, or it would fail every later call of the conversation too. */
export function userParts(part: UserPart, writer: VendorWriter, writing: Writing): UserPart[] {
  if (part.type === 'text') return textParts(part.text, part);
  const { data, mediaType, filename } = part;
  if (data.type === 'text') return textParts(data.text, part);
  if (data.type === 'data' && /^(text\/|application\/json$)/.test(mediaType)) {
    const bytes = typeof data.data === 'string' ? Buffer.from(data.data, 'base64') : Buffer.from(data.data);
    return textParts(bytes.toString(), part);
  }
  const { maxImageLength = Infinity } = writer;
  if (data.type === 'data' && mediaType.startsWith('image') && data.data.length > maxImageLength) {
    writing.omitted.add('an image that is too large for the model');
    return textParts(
      '[An image was left out, since it is too large for this model. Use a smaller copy.]',
      part,
    );
  }
  const url = data.type === 'url' ? String(data.url) : undefined;
  if (data.type !== 'reference' && writer.takesFile(mediaType, url, writing))
    return [{ type: 'file', data, mediaType, filename, providerOptions: cacheMarkOf(part) }];
  writing.omitted.add(`a file of type ${mediaType}`);
  const place = url ? ` It is at ${url}.` : '';
  return textParts(
    `[A file of type ${mediaType} was left out, since this model cannot take it.${place}]`,
    part,
  );
}

/** What a tool gave, in the two forms that every vendor takes: text and files. */
export function outputParts(
  output: LanguageModelV4ToolResultOutput,
  writer: VendorWriter,
  writing: Writing,
): UserPart[] {
  if (output.type === 'content')
    return output.value.flatMap((part) => (part.type === 'custom' ? [] : userParts(part, writer, writing)));
  if (output.type === 'execution-denied') return textParts(output.reason ?? 'The call was denied.');
  return textParts(typeof output.value === 'string' ? output.value : (JSON.stringify(output.value) ?? ''));
}

export function joinedText(parts: readonly UserPart[], separator: string): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join(separator);
}
