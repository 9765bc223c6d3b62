import { posix } from 'node:path';
import type { Json } from '@harness-runtime/protocol';
import { checkLength } from './budget.ts';
import { matchesGlob } from './glob.ts';
import { isInside, pathSubject } from './path-subjects.ts';
import { type Part, parseCommand } from './shell/parts.ts';
import { matchesWords, type WordRule, wordRule } from './shell/word-rule.ts';
import { isOption, programName, type ShellWord } from './shell/words.ts';
import { possibleScripts } from './shell/wrappers.ts';
import {
  type GlobTests,
  isOfKind,
  oncePerGlob,
  type Scope,
  type Subject,
  subjectOf,
  unreadable,
} from './subject.ts';

/** Where the shell might be, relative inside the workspace. `undefined` is a directory that is not known. */
type Directories = (string | undefined)[];
type CommandPart = Part & { type: 'command' };

const OPERATOR = /[;&|<>()`$#\n]/;
const MAX_DIRECTORIES = 16;
const MAX_PATH_LENGTH = 4096;

/** One subject for the whole text, and one or more for each part. */
export function commandSubjects(text: string, cwd: Json, scope: Scope): Subject[] {
  checkLength(text);
  const { parts, isCertain, plain } = parseCommand(text);
  if (typeof cwd === 'string') checkLength(cwd);
  let directories: Directories = [typeof cwd === 'string' ? cwd : undefined];
  const mayBeAllowed = isCertain && areInside(directories);
  let isStillInside = true;

  const isOperator = (at: number): boolean => !plain[at] && OPERATOR.test(text.charAt(at));
  const allowsWhole = oncePerGlob(
    (glob) => mayBeAllowed && OPERATOR.test(glob) && matchesGlob(glob, text, isOperator),
  );
  const wordRuleOf = oncePerGlob((glob) => (OPERATOR.test(glob) ? undefined : wordRule(glob)));
  const guardsReads = scope.rules.some((rule) => rule.kind === 'read' && rule.decision !== 'allow');

  /** A rule for every command, or one that allows all of this one as it is spelled, also applies to its parts. */
  const asPart = (subject: Subject, isWrapped: boolean): Subject => ({
    needsNoRule: isWrapped || subject.needsNoRule === true,
    fits(rule) {
      const { match, decision } = rule;
      const coversAll = isOfKind(rule, 'execute') && (!match || (decision === 'allow' && allowsWhole(match)));
      return coversAll ? 'yes' : subject.fits(rule);
    },
  });

  function subjectsOfPart(part: Part): Subject[] {
    switch (part.type) {
      case 'text':
        return part.written === text ? [] : [textSubject(part.written)];
      case 'syntax':
        return [subjectOf('execute', {})];
      case 'unknown':
        return [unreadable('execute')];
      case 'command': {
        const tests = commandTests(part, mayBeAllowed && isStillInside, wordRuleOf);
        const named = guardsReads
          ? part.words.slice(1).flatMap((word) => namedFiles(word, directories, scope))
          : [];
        const moved = afterCommand(part.words, directories, scope);
        if (moved !== directories) isStillInside = areInside(moved);
        directories = moved;
        return [subjectOf('execute', tests), ...named];
      }
      default:
        return fileSubjects(part.type, part.target, directories, scope);
    }
  }

  const hasCommand = parts.some(({ type }) => type === 'command');
  return [
    textSubject(text),
    ...(isCertain ? [] : [unreadable('execute')]),
    ...(hasCommand ? [] : [asPart(subjectOf('execute', {}), false)]),
    ...parts.flatMap((part) => subjectsOfPart(part).map((subject) => asPart(subject, part.isWrapped))),
  ];
}

/** A restricting glob holds for the text as it is written, and for the same without its quotes and extra spaces. */
function textSubject(written: string): Subject {
  const forms = [...new Set([written, written.replace(/["'\\]/g, '').replace(/[ \t]+/g, ' ')])];
  return subjectOf(
    'execute',
    { isRestrictedBy: (glob) => forms.some((form) => matchesGlob(glob, form)) },
    true,
  );
}

function commandTests(
  { words, written, hasVariable, input }: CommandPart,
  mayBeAllowed: boolean,
  wordRuleOf: (glob: string) => WordRule | undefined,
): GlobTests {
  const [first, ...args] = words;
  const program = first && programName(first);
  const rest = args.map(({ value }) => ` ${value}`).join('');
  const forms = [...new Set([written, (first?.value ?? '') + rest, (program ?? '') + rest])].filter(Boolean);
  const hasExpansion = args.some(({ start }) => start !== undefined);
  const scripts = possibleScripts(program ?? '', args, input);
  const isVariable = hasVariable ? (at: number): boolean => written[at] === '$' : undefined;
  const matchesByWord = (glob: string, guesses: boolean): boolean => {
    const rule = wordRuleOf(glob);
    return rule !== undefined && program !== undefined && matchesWords(rule, program, args, guesses);
  };
  return {
    isAllowedBy: (glob) => mayBeAllowed && matchesGlob(glob, written, isVariable),
    isRestrictedBy: (glob) => forms.some((form) => matchesGlob(glob, form)) || matchesByWord(glob, false),
    mayBeRestrictedBy: (glob) =>
      (hasExpansion && matchesByWord(glob, true)) || scripts.some((script) => matchesGlob(glob, script)),
  };
}

function fileSubjects(
  kind: 'read' | 'edit',
  target: ShellWord,
  directories: Directories,
  scope: Scope,
): Subject[] {
  const paths = directories.map((directory) => pathFrom(directory, target.value, scope));
  const isKnown = target.start === undefined && !target.value.startsWith('~') && !paths.includes(undefined);
  return [
    ...paths.map((path) => pathSubject(kind, path ?? target.value, scope)),
    ...(isKnown ? [] : [unreadable(kind)]),
  ];
}

/** A program may read a file that an argument names, or may not, so a rule against reading it makes the call ask. */
function namedFiles({ value }: ShellWord, directories: Directories, scope: Scope): Subject[] {
  if (value.length > MAX_PATH_LENGTH) return [];
  const name = value.replace(/^(?:[\w.-]*[=:](?!\/\/))?@?/, '');
  if (!name || isOption({ value: name })) return [];
  return directories.map((directory) => {
    const file = pathSubject('read', pathFrom(directory, name, scope) ?? name, scope);
    return {
      needsNoRule: true,
      fits: (rule) =>
        rule.kind === 'read' && rule.decision !== 'allow' && rule.match && file.fits(rule) === 'yes'
          ? 'maybe'
          : 'no',
    };
  });
}

/** A `cd` can fail or be passed over, so the directories before it stay possible. */
function afterCommand(
  [first, target, ...more]: ShellWord[],
  directories: Directories,
  scope: Scope,
): Directories {
  if (!first || !['cd', 'pushd', 'popd', 'chdir'].includes(first.value)) return directories;
  const isKnown = target && more.length === 0 && target.start === undefined && !/^[-+~]/.test(target.value);
  const reached = directories.map((directory) =>
    isKnown ? pathFrom(directory, target.value, scope) : undefined,
  );
  const all = [...new Set([...directories, ...reached])];
  return all.length > MAX_DIRECTORIES ? [undefined] : all;
}

/** Relative inside the workspace and absolute outside it, as providers give paths. */
function pathFrom(directory: string | undefined, path: string, { workspace }: Scope): string | undefined {
  if (path.startsWith('~')) return path;
  const base = path.startsWith('/') ? '/' : directory;
  if (base === undefined) return undefined;
  if (!workspace) return posix.join(base, path);
  const absolute = posix.join(base.startsWith('/') ? '' : workspace, base, path, '/');
  const root = posix.join(workspace, '/');
  return absolute.startsWith(root) ? absolute.slice(root.length) || '.' : absolute;
}

function areInside(directories: Directories): boolean {
  return directories.every((directory) => directory !== undefined && isInside(directory));
}
