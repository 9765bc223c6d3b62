import { join } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { placeholdersIn, type Values } from '../shared/template.ts';
import type { BuiltInCommandEntry } from './entry.ts';

/** Linux takes 128 KiB in one argument or variable. The rest is room for the text around the placeholder. */
const MAX_ARGUMENT_BYTES = 120_000;

export interface PlacedPrompt {
  values: Values;
  /** Empty when a placeholder carries the prompt. */
  stdin: string;
}

/** Puts the prompt where the entry's placeholders ask for it, and on standard input if none does. */
export async function placePrompt(
  entry: BuiltInCommandEntry,
  host: SessionHost,
  given: string,
): Promise<PlacedPrompt> {
  const { args = [], env, files, commandCharacters = '' } = entry;
  const special = [...commandCharacters, ...(couldBeOption(args.flat()) ? ['-'] : [])];
  const isMistakable = special.some((character) => given.trimStart().startsWith(character));
  const text = isMistakable ? `Message:\n${given}` : given;
  const prompt = placeholdersIn([args, env]).includes('prompt') ? asArgument(text) : text;

  const used = placeholdersIn([args, env, files]);
  if (!used.includes('promptFile'))
    return { values: { prompt }, stdin: used.includes('prompt') ? '' : prompt };
  // A whole folder, since that replaces whatever an earlier turn left under its name.
  const folder = await host.writeFolder('.harness-prompt', [{ path: 'prompt.txt', content: prompt }]);
  return { values: { prompt, promptFile: join(folder, 'prompt.txt') }, stdin: '' };
}

function couldBeOption(args: string[]): boolean {
  const end = args.indexOf('--');
  return args.slice(0, end < 0 ? undefined : end).some((each) => /^\{\{\s*prompt\s*\}\}/.test(each));
}

function asArgument(text: string): string {
  // No argument can hold one, and to refuse it would fail every later turn, whose record repeats it.
  const prompt = text.replaceAll('\0', '\ufffd');
  const bytes = Buffer.byteLength(prompt);
  if (bytes <= MAX_ARGUMENT_BYTES) return prompt;
  throw new ProtocolError(
    'LIMIT_EXCEEDED',
    `The prompt, with the record of earlier turns, is ${bytes} bytes, and {{prompt}} takes ${MAX_ARGUMENT_BYTES}. Send less, or have the provider pass it on standard input or in {{promptFile}}.`,
    { details: { limit: 'promptBytes', value: MAX_ARGUMENT_BYTES } },
  );
}
