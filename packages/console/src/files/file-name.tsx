import type { ReactNode } from 'react';
import { Exact } from '../shared/index.ts';

/** A tab or a line feed in a name would pass for a space. */
export function FileName({ name }: { name: string }): ReactNode {
  return <Exact text={name.replaceAll('\n', '⟨U+000A⟩').replaceAll('\t', '⟨U+0009⟩')} />;
}
