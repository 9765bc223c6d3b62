import { createHash } from 'node:crypto';
import { type Body, isBody } from './formats/format.ts';
import { toolNamesIn } from './tool-names.ts';

/** What tells a request from the others of its turn, in any of the formats. It keeps none of the text. */
export function outlineOf(body: Body): Pick<CallOutline, 'hasTools' | 'thread' | 'size'> {
  const history = [body.messages ?? body.input ?? body.contents].flat();
  const items = history.filter(isBody);
  // In the Responses API an item of the conversation can declare tools too.
  const tools = [body.tools ?? [], ...items.map((item) => item.tools ?? [])].flat();
  const opening = items.find(({ role }) => role === 'user');
  const thread = createHash('sha256')
    .update(JSON.stringify(toolNamesIn({ tools })))
    .update(textOf(opening?.content ?? opening?.parts))
    .digest('base64url');
  return { hasTools: tools.length > 0, thread, size: sizeOf(history) };
}

/** It grows as the JSON does, which is not written, since that would be a second copy of a long conversation. */
function sizeOf(value: unknown): number {
  if (typeof value === 'string') return 1 + value.length;
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce<number>((sum, each) => sum + sizeOf(each), 1);
}

/** A harness sends one message now as a string and now as parts, as its cache marks move. */
function textOf(content: unknown): string {
  return [content]
    .flat()
    .map((part) => (isBody(part) ? part.text : part))
    .filter((text) => typeof text === 'string')
    .join('');
}

export interface CallOutline {
  endpointId: string;
  model: string;
  hasTools: boolean;
  /** The same for the calls of one agent, for as long as its tools and its first message stay the same. */
  thread: string;
  /** Of the history that it sends, in characters. */
  size: number;
}
