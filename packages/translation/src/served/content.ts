import type {
  LanguageModelV4FilePart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolResultOutput,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { Fields } from './fields.ts';

/** What a user's message or a tool's result is made of. */
export type Content = LanguageModelV4TextPart | LanguageModelV4FilePart;

export function textPart(text: string): LanguageModelV4TextPart {
  return { type: 'text', text };
}

export function base64File(mediaType: string, data: string, filename?: string): LanguageModelV4FilePart {
  return { type: 'file', mediaType, data: { type: 'data', data }, ...(filename && { filename }) };
}

/** The file that a field holds as a data URL or names by its address. `mediaType` is for one that states none. */
export function fileAt(holder: Fields, key: string, mediaType: string, filename?: string): Content {
  const address = holder.requiredString(key);
  if (address.startsWith('data:')) {
    const comma = address.indexOf(',');
    const [stated, ...parameters] = address.slice('data:'.length, Math.max(comma, 0)).split(';');
    if (parameters.at(-1) !== 'base64') holder.refuse(key, 'must be a data URL in base64');
    return base64File(stated || mediaType, address.slice(comma + 1), filename);
  }
  const url = URL.parse(address) ?? holder.refuse(key, 'must be a URL');
  return { type: 'file', mediaType, data: { type: 'url', url }, ...(filename && { filename }) };
}

/** Adds the block's mark for Anthropic's prompt cache, which compatible servers take in the other APIs too. */
export function withCacheMark<Part extends { providerOptions?: SharedV4ProviderOptions }>(
  part: Part,
  block: Fields,
): Part {
  const mark = block.object('cache_control');
  if (!mark) return part;
  const ttl = mark.string('ttl');
  const cacheControl = { type: 'ephemeral', ...(ttl && { ttl }) };
  return { ...part, providerOptions: { ...part.providerOptions, anthropic: { cacheControl } } };
}

export function textOf(parts: readonly Content[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

/** The neutral form has no error with files, so such a result says in its text that it is one. */
export function outputOf(parts: Content[], isError = false): LanguageModelV4ToolResultOutput {
  if (parts.every(({ type }) => type === 'text'))
    return { type: isError ? 'error-text' : 'text', value: textOf(parts) };
  return { type: 'content', value: isError ? [textPart('The call failed.'), ...parts] : parts };
}
