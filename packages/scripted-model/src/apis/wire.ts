import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Block, Frame, TextBlock, ToolCall } from '../model-call.ts';

/** Codex gives a subagent its task as `encrypted_content`, which only a real vendor encrypts. */
const TextPart = z.object({ text: z.string().optional(), encrypted_content: z.string().optional() });

/** Content given as a string or as parts, reduced to its text. */
export const Text = z
  .union([z.string(), z.array(TextPart)])
  .nullish()
  .transform((content) =>
    typeof content === 'string'
      ? content
      : (content ?? []).flatMap((part) => part.text ?? part.encrypted_content ?? []).join('\n'),
  );

/** A tool's JSON Schema, reduced to the names of its parameters. */
export const ParameterNames = z
  .object({ properties: z.record(z.string(), z.unknown()).nullish() })
  .nullish()
  .transform((schema) => Object.keys(schema?.properties ?? {}));

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

export function nowInSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

export function hasCall(blocks: Block[]): boolean {
  return blocks.some(({ type }) => type === 'call');
}

export function argumentsOf({ input }: ToolCall): string {
  return typeof input === 'string' ? input : JSON.stringify(input);
}

export function wordFrames(block: TextBlock, frame: (word: string) => Frame): Frame[] {
  return block.text.split(/(?<=\s)(?=\S)/).map((word) => ({ ...frame(word), wordOf: block }));
}

export function openAiError(status: number, message: string): object {
  const codes: Record<number, string> = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' };
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return { error: { message, type, param: null, code: codes[status] ?? null } };
}
