import type { Execution } from '@harness-runtime/sdk';

export function taskOf({ input }: Execution): string {
  const text = typeof input === 'string' ? input : input.find((part) => part.type === 'text')?.text;
  return (text ?? '').trim().slice(0, 120);
}
