import { isOption, mayTakeValue, type ShellWord } from './words.ts';

/** What a program runs in its turn: a command, or a script for a shell. */
export type Wrapped = { command: ShellWord[] } | { script: ShellWord };

/** Words that come from somewhere other than the command's text. */
const UNSEEN: ShellWord = { value: '{}', start: '', splits: true };

const SHELLS = new Set(['sh', 'ash', 'bash', 'dash', 'fish', 'ksh', 'mksh', 'zsh', 'source', '.']);
const WRAPPERS = new Set([
  ...['builtin', 'command', 'exec', 'time', 'env', 'busybox', 'toybox', 'sudo', 'doas', 'pkexec', 'runuser'],
  ...['nice', 'ionice', 'nohup', 'setsid', 'stdbuf', 'unbuffer', 'unshare', 'nsenter', 'setpriv', 'prlimit'],
  ...['fakeroot', 'strace', 'ltrace', 'valgrind', 'systemd-run', 'xvfb-run', 'caffeinate', 'noglob'],
  ...['npx', 'pnpx', 'bunx', 'uvx', 'corepack', 'cross-env', 'xargs', 'parallel'],
]);
/** These take one operand, such as a duration, before the command. */
const WRAPPERS_WITH_OPERAND = new Set(['timeout', 'gtimeout', 'flock', 'chroot', 'chrt', 'taskset', 'gosu']);
/** These run a command after one of `RUN_SUBCOMMANDS`. */
const RUNNERS = new Set(['npm', 'pnpm', 'yarn', 'bun', 'bundle', 'uv', 'poetry', 'pipenv', 'pipx', 'conda']);
const RUN_SUBCOMMANDS = new Set(['exec', 'x', 'dlx', 'run']);
const SCRIPT_OPTION = /^(?:-[a-z]{0,4}c|--command=?|--call=?)/;
const SCRIPT_OPTIONS = new Map([
  ['env', /^(?:-[a-z]{0,4}S|--split-string=?)/],
  ...['su', 'runuser', 'flock', 'script', 'npx'].map((name) => [name, SCRIPT_OPTION] as const),
]);

/** These print, search or store the text that they are given, and never run it. */
const TAKES_PLAIN_TEXT = /^(?:echo|printf|cat|tee|[ef]?grep|rg|gh|git (?:commit|grep|log|tag)) /;

/**
 * The commands that an argument or a here-document would hold if the program gave it to a shell, as `ssh`, `tmux` and
 * `git rebase --exec` do. No list could name every such program.
 */
export function possibleScripts(program: string, args: ShellWord[], input: ShellWord | undefined): string[] {
  if (TAKES_PLAIN_TEXT.test(`${program} ${args[0]?.value} `)) return [];
  const texts = [...args, ...(input ? [input] : [])].filter(({ value }) => /\s/.test(value));
  const commands = texts.flatMap(({ value }) => value.replace(/^--[\w-]+=/, '').split(/[;&|()`\n]/));
  return [...new Set(commands.map((command) => command.trim().replace(/\s+/g, ' ')))];
}

/** Errs towards finding too much. `input` is the text of a here-document or here-string, if the command has one. */
export function* wrappedBy(
  program: string,
  args: ShellWord[],
  input: ShellWord | undefined,
): Generator<Wrapped> {
  const scriptOption = SCRIPT_OPTIONS.get(program);
  if (scriptOption) yield* scriptsAfter(scriptOption, args);
  if (program === 'watch') for (const at of operandsAt(args)) yield { script: joined(args.slice(at)) };

  if (SHELLS.has(program)) yield* runByShell(args, input);
  else if (program === 'eval') yield { script: joined(args.slice(args[0]?.value === '--' ? 1 : 0)) };
  else if (program === 'trap') yield* args.map((script) => ({ script }));
  else if (program === 'alias') yield* scriptsAfter(/^[^=]+=/, args);
  else if (program === 'git') yield* gitAliases(args);
  else if (program === 'find') yield* runByFind(args);
  else if (program === 'command' && /^-[vV]$/.test(args[0]?.value ?? '')) return;
  else {
    const added = program === 'xargs' || program === 'parallel' ? [UNSEEN] : [];
    for (const at of commandsAt(program, args)) yield { command: [...args.slice(at), ...added] };
  }
}

function commandsAt(program: string, args: ShellWord[]): number[] {
  if (WRAPPERS.has(program)) return operandsAt(args);
  const isRunner = RUNNERS.has(program);
  if (!isRunner && !WRAPPERS_WITH_OPERAND.has(program)) return [];
  return operandsAt(args).flatMap((at) => {
    return isRunner && !RUN_SUBCOMMANDS.has(args[at]?.value ?? '') ? [] : operandsAt(args, at + 1);
  });
}

/** Each place at which the first word that is no option, value of an option or assignment could be. */
function operandsAt(args: ShellWord[], from = 0): number[] {
  const places: number[] = [];
  for (let at = from, word = args[at]; word; word = args[++at]) {
    if (isOption(word) || word.value === '-' || /^[\w.-]+=/.test(word.value)) continue;
    places.push(at);
    if (!mayTakeValue(args[at - 1])) break;
  }
  return places;
}

function* scriptsAfter(option: RegExp, args: ShellWord[]): Generator<Wrapped> {
  for (const [at, word] of args.entries()) {
    if (!option.test(word.value)) continue;
    const value = word.value.replace(option, '');
    const script = value ? { ...word, value } : args[at + 1];
    if (script) yield { script };
  }
}

function* runByShell(args: ShellWord[], input: ShellWord | undefined): Generator<Wrapped> {
  const at = args.findIndex(
    (word, index) =>
      !isOption(word) && !/^(?:[-+][a-z]*[oO]|--rcfile|--init-file)$/.test(args[index - 1]?.value ?? ''),
  );
  const operand = args[at];
  const has = (option: RegExp): boolean =>
    args.slice(0, operand ? at : undefined).some(({ value }) => option.test(value));
  if (has(/^--(?:version|help)$/)) return;
  if (operand && has(/^-[a-zA-Z]*c/)) yield { script: operand };
  else if (operand && !has(/^-[a-zA-Z]*s/) && !/^(?:-$|\/dev\/|\/proc\/)/.test(operand.value))
    yield { command: args.slice(at) };
  else yield { script: input ?? UNSEEN };
}

function* runByFind(args: ShellWord[]): Generator<Wrapped> {
  let command: ShellWord[] | undefined;
  for (const word of args) {
    if (!command) command = /^-(?:exec|ok)(?:dir)?$/.test(word.value) ? [] : undefined;
    else if (word.value === ';' || (word.value === '+' && command.at(-1) === UNSEEN)) {
      yield { command };
      command = undefined;
    } else command.push(word.value === '{}' ? UNSEEN : word);
  }
  if (command) yield { command };
}

function* gitAliases(args: ShellWord[]): Generator<Wrapped> {
  for (const word of args) {
    const value = /^alias\.[^=]+=(.*)/is.exec(word.value)?.[1];
    if (value) yield { script: { ...word, value: value.startsWith('!') ? value.slice(1) : `git ${value}` } };
  }
}

function joined(words: ShellWord[]): ShellWord {
  const value = words.map((word) => word.value).join(' ');
  return words.some(({ start }) => start !== undefined) ? { value, start: '' } : { value };
}
