import type { CommandArgument, WordPart } from 'unbash';

/** A word as its program gets it. */
export interface ShellWord {
  /** Without quotes. An expansion stays as it was written. */
  value: string;
  /** Present when the shell expands the word: what the result is certain to begin with. */
  start?: string;
  /** The shell may cut it into words that begin with anything. */
  splits?: boolean;
}

const SPLITTING = new Set(['SimpleExpansion', 'ParameterExpansion', 'CommandExpansion']);

export function shellWord(node: CommandArgument): ShellWord {
  if (node.type === 'Assignment')
    return { value: node.value.type === 'Word' ? `${node.name}=${node.value.value}` : node.text };
  const { value, parts = [] } = node;
  if (parts.some(({ type }) => SPLITTING.has(type))) return { value, start: '', splits: true };
  let start = '';
  for (const part of parts.flatMap(unquoted)) {
    if (part.type !== 'Literal' && part.type !== 'SingleQuoted' && part.type !== 'AnsiCQuoted')
      return { value, start };
    start += part.value;
  }
  return { value };
}

/** The program without its directory, in lower case as some file systems read it. Absent if only the shell knows it. */
export function programName({ value, start, splits }: ShellWord): string | undefined {
  const name = value.slice(value.lastIndexOf('/') + 1).toLowerCase();
  return start === undefined || (!splits && /^[\w.+-]+$/.test(name)) ? name : undefined;
}

export function isOption({ value }: ShellWord): boolean {
  return value.length > 1 && (value[0] === '-' || value[0] === '+');
}

/** Only the program knows which of its options take a value, so any that has none yet might. */
export function mayTakeValue(word: ShellWord | undefined): boolean {
  return word !== undefined && isOption(word) && word.value !== '--' && !word.value.includes('=');
}

function unquoted(part: WordPart): readonly WordPart[] {
  return part.type === 'DoubleQuoted' || part.type === 'LocaleString' ? part.parts : [part];
}
