import type { ReactNode } from 'react';

const INVISIBLE = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
/** Within a line, it could push what follows onto the next and pass for a line break. Indentation is left. */
const LONG_GAP = /(?<=[^\s+-]) {16,}/g;

/** For text that a person must judge: whatever takes no space, passes for a space or reorders text is spelled out. */
export function Exact({ text }: { text: string }): ReactNode {
  return text
    .replace(LONG_GAP, ({ length }) => `⟨${length} spaces⟩`)
    .replace(INVISIBLE, (character) => {
      const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
      return `⟨U+${code}⟩`;
    });
}
