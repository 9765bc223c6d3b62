import { matchesGlob, mayBeginWith } from '../glob.ts';
import { isOption, mayTakeValue, type ShellWord } from './words.ts';

/** A restricting glob read word by word, so that options can stand anywhere in the command. */
export interface WordRule {
  program: string;
  options: string[];
  operands: string[];
  /** The glob ends in `*`, so any words may follow. */
  isOpen: boolean;
}

export function wordRule(glob: string): WordRule {
  const [program = '', ...words] = glob.trim().split(/\s+/);
  return {
    program: program.replace(/^[^*?]*\/(?=[^*?/]+$)/, '').toLowerCase(),
    options: words.filter((value) => isOption({ value })),
    operands: words.filter((value) => !isOption({ value })),
    isOpen: glob.endsWith('*'),
  };
}

/** With `guesses`, a word that the shell expands stands for whatever it could become. */
export function matchesWords(rule: WordRule, program: string, args: ShellWord[], guesses: boolean): boolean {
  if (!matchesGlob(rule.program, program)) return false;
  const mayHaveAnyOption = guesses && args.some(({ start }) => start === '' || start?.startsWith('-'));
  return (
    (mayHaveAnyOption || rule.options.every((option) => hasOption(option, args))) &&
    hasOperands(rule, args, guesses)
  );
}

/** `-rf` is also given by `-fr` and by `-r -f`, and `--force` by `--force=yes`. */
function hasOption(option: string, args: ShellWord[]): boolean {
  const letters = /^-([a-zA-Z]{1,3})\*?$/.exec(option)?.[1];
  const isGiven = ({ value }: ShellWord): boolean =>
    matchesGlob(option, value) || matchesGlob(`${option}=*`, value);
  const hasLetter = (letter: string): boolean =>
    args.some(({ value }) => /^-[a-zA-Z]{1,16}$/.test(value) && value.includes(letter));
  return args.some(isGiven) || (letters !== undefined && [...letters].every(hasLetter));
}

function hasOperands({ operands, isOpen }: WordRule, args: ShellWord[], guesses: boolean): boolean {
  let matched = new Set([0]);
  for (const [at, word] of args.entries()) {
    if (matched.size === 0 || (isOpen && matched.has(operands.length))) break;
    const start = guesses ? word.start : undefined;
    const mayBePassed = isOption(word) || mayTakeValue(args[at - 1]) || start === '';
    const next = new Set<number>();
    for (const count of matched) {
      const wanted = operands[count];
      if (mayBePassed || wanted === '*') next.add(count);
      if (wanted === undefined) continue;
      if (start !== undefined && mayBeginWith(wanted, start)) return true;
      if (matchesGlob(wanted, word.value)) next.add(count + 1);
    }
    matched = next;
  }
  return matched.has(operands.length);
}
