import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type KeyPath, unknownKey, type WrittenFile } from '@harness-runtime/formats/internal';
import { messageOf } from '@harness-runtime/util/internal';
import { parse as parseToml, type TomlError } from 'smol-toml';
import stripJsonComments from 'strip-json-comments';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { systemCodeOf, UsageError } from '../exit.ts';

const NO_BREAK_SPACE = 'the line holds a no-break space. Retype its spaces';

/** Causes that the parser's own message would not name. */
const PASTE_SLIPS: [RegExp, string][] = [
  [/\u00a0/, NO_BREAK_SPACE],
  [/^\s*```/, 'the line is a Markdown fence. Remove it'],
  [/^\s*\/\//, 'a comment begins with #, not //'],
  [/^---\s*$/, 'a second document begins here. Remove the ---'],
];

type Syntax = WrittenFile<unknown>['syntax'];

/** Reads YAML, JSON with comments, or a `.toml` file. `kind` names the file in errors, as in "config file". */
export async function readYamlFile<Content>(
  given: string,
  kind: string,
  schema: z.ZodType<Content>,
): Promise<WrittenFile<Content>> {
  const path = resolve(given);
  const notUtf8 = `The ${kind} ${path} is not UTF-8 text. Save it as UTF-8.`;
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    const code = systemCodeOf(cause);
    if (code === 'ENOENT') throw new UsageError(`The ${kind} ${path} does not exist.`, { cause });
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw new UsageError(notUtf8);
    throw new UsageError(`Could not read the ${kind} ${path}: ${messageOf(cause)}`);
  }
  if (text.includes('\0')) throw new UsageError(notUtf8);
  return parseYaml(...asYaml(text.replace(/\r\n?/g, '\n'), path), path, schema);
}

/** JSON is YAML once its comments are blanked, and every key stays on its line. */
function asYaml(text: string, path: string): [string, Syntax] {
  if (path.endsWith('.toml')) {
    try {
      return [JSON.stringify(parseToml(text)), 'TOML'];
    } catch (error) {
      const { line, message } = error as TomlError;
      throw new UsageError(`${path}, line ${line}: ${message.split('\n')[0]}.`);
    }
  }
  const json = stripJsonComments(text, { trailingCommas: true });
  if (/^\s*\{\s*["\u201c}]/.test(json)) return [json, 'JSON'];
  // As READMEs show it, without the outer braces.
  return /^\s*"[^"]*"\s*:\s*\{/.test(json) ? [`{${json}}`, 'JSON'] : [text, 'YAML'];
}

/** A path that is written in a file may begin with `~/`, or be relative to that file. */
export function pathFrom(file: string, path: string): string {
  return /^~(\/|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(dirname(file), path);
}

function parseYaml<Content>(
  text: string,
  syntax: Syntax,
  path: string,
  schema: z.ZodType<Content>,
): WrittenFile<Content> {
  const lineCounter = new LineCounter();
  const options = syntax === 'YAML' ? { merge: true, stringKeys: true } : { schema: 'json' };
  const document = parseDocument(text, { lineCounter, prettyErrors: false, ...options });
  const at = (offset: number): string =>
    syntax === 'TOML' ? path : `${path}, line ${lineCounter.linePos(offset).line}`;
  const describe = (keys: KeyPath, problem: string): string =>
    `${at(offsetOf(document, keys))}: ${keys.join('.') || 'the file'} ${problem}.`;

  const [flaw] = [...document.errors, ...document.warnings];
  if (flaw) {
    const line = text.split('\n')[lineCounter.linePos(flaw.pos[0]).line - 1] ?? '';
    // The parser's own words for text without quotes would repeat it, and it may be a secret.
    const said =
      flaw.code === 'TAG_RESOLVE_FAILED' && syntax === 'JSON'
        ? 'text must stand in straight double quotes'
        : flaw.message;
    const reason = PASTE_SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? said;
    throw new UsageError(`${at(flaw.pos[0])}: not valid ${syntax}: ${reason}.`);
  }
  visit(document, {
    // YAML takes a lone ! for a tag and drops it, which would turn `! grep TODO` into its opposite.
    Scalar(_key, { tag, range }) {
      if (tag !== '!') return;
      throw new UsageError(
        `${at(range?.[0] ?? 0)}: YAML would drop the ! that begins this value. Put the value in quotes.`,
      );
    },
    Alias(_key, alias) {
      if (alias.resolve(document)) return;
      const reason =
        'a value that begins with * names an anchor, and there is no such anchor. Put it in quotes';
      throw new UsageError(`${at(alias.range?.[0] ?? 0)}: not valid ${syntax}: ${reason}.`);
    },
  });
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw new UsageError(`${path}: not valid YAML: ${messageOf(error)}.`);
  }
  function check<Part>(keys: KeyPath, value: unknown, ofPart: z.ZodType<Part>): Part {
    const parsed = ofPart.safeParse(value, { error: plainWords });
    if (parsed.success) return parsed.data;
    // The parser takes such a line for plain text, so the schema's complaint would point elsewhere.
    const slip = text.search(/(?<=^[ -]*[\w-]+:)\u00a0/m);
    if (slip >= 0) throw new UsageError(`${at(slip)}: ${NO_BREAK_SPACE}.`);
    const faults = parsed.error.issues.map((issue) => locate({ ...issue, path: [...keys, ...issue.path] }));
    throw new UsageError(faults.map((fault) => describe(...fault)).join('\n'));
  }
  return {
    path,
    syntax,
    content: check([], data ?? {}, schema),
    describe,
    check,
    refuse(keys, problem) {
      throw new UsageError(describe(keys, problem));
    },
  };
}

function locate(issue: z.core.$ZodIssue): [KeyPath, string] {
  if (issue.code === 'invalid_union') {
    // Zod reports a union as a whole. The faults of the one branch with the right outline say more.
    const [branch, ...others] = issue.errors.filter((faults) => faults.every(({ path }) => path.length > 0));
    const [fault] = branch ?? [];
    if (fault && others.length === 0) return locate({ ...fault, path: [...issue.path, ...fault.path] });
  }
  if (issue.code === 'unrecognized_keys') return [[...issue.path, issue.keys[0] ?? ''], issue.message];
  if (issue.code === 'invalid_key') return [issue.path, `is not a valid name: ${issue.issues[0]?.message}`];
  return [issue.path, issue.message];
}

/** Values are never repeated, since one may be a key that was pasted in the wrong place. */
function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.inst instanceof z.ZodObject
        ? unknownKey(issue.keys[0] ?? '', Object.keys(issue.inst.shape))
        : undefined;
    case 'invalid_value':
      return `${issue.input === undefined ? 'is missing, and ' : ''}must be one of: ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin === 'string' ? 'is empty' : `must be at least ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing';
      if (issue.input === null) return 'has no value';
      if (issue.expected === 'array') return 'must be a list, as in [a, b]';
      if (issue.expected === 'boolean') return 'must be true or false';
      if (issue.expected === 'string') return 'must be text. Put it in quotes';
      if (issue.expected === 'int') return 'must be a whole number';
      if (issue.expected === 'number') return 'must be a number, with no quotes or unit';
      return 'must be a mapping of "key: value" lines';
    default:
      return undefined;
  }
}

/** Where the key is written or, for one that is missing, its nearest parent. */
function offsetOf(document: Document, keys: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const name of keys) {
    const item = isSeq(node) && node.items[Number(name)];
    if (isNode(item)) {
      offset = item.range?.[0] ?? offset;
      node = item;
      continue;
    }
    const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.value === name);
    if (!pair || !isScalar(pair.key)) break;
    offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  return offset;
}
