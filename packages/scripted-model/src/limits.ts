import type { ApiName, ModelCall } from './model-call.ts';
import type { Refused } from './refusals.ts';
import { type Limits, withoutScripts } from './script.ts';

const CHARACTERS_PER_TOKEN = 4;
/** Quotes inside a string are escaped, so this matches only the structure of a request. */
const IMAGE_PART = /"type":"(?:image|image_url|input_image)"|"mime_?[tT]ype":"image\//;

/** Why a vendor with these limits would refuse the request, if it would. `json` is the whole request. */
export function brokenLimit(
  { windowTokens, images, toolNameLength }: Limits,
  api: ApiName,
  { tools }: ModelCall,
  json: string,
): Refused | undefined {
  if (toolNameLength !== undefined) {
    const pattern = api === 'gemini' ? /^[A-Za-z_][\w.:-]*$/ : /^[\w-]+$/;
    const index = tools.findIndex(({ name }) => name.length > toolNameLength || !pattern.test(name));
    if (index !== -1) return { as: 'tool-name', index, limit: toolNameLength };
  }
  if (images === false && IMAGE_PART.test(json)) return { as: 'image' };
  const tokens = Math.ceil(json.length / CHARACTERS_PER_TOKEN);
  if (windowTokens !== undefined && tokens > windowTokens)
    return { as: 'window', tokens, limit: windowTokens };
  return undefined;
}

export function isBlocked({ blockedWord }: Limits, json: string): boolean {
  return blockedWord !== undefined && withoutScripts(json).includes(blockedWord);
}
