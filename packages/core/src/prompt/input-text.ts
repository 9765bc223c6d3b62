import type { Input } from '@harness-runtime/protocol';

export function inputText(input: Input): string {
  if (typeof input === 'string') return input;
  return input.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}
