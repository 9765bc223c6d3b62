import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Document, isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { defaultConfigFile } from '../defaults.ts';
import { messageOf, systemCodeOf, UsageError } from '../exit.ts';
import { type ConfigFile, ConfigFileSchema } from './schema.ts';

type KeyPath = readonly PropertyKey[];

/** Causes that the parser's own message would not name. */
const PASTE_SLIPS: [RegExp, string][] = [
  [/\u00a0/, 'the line holds a no-break space. Retype its spaces'],
  [/^\s*```/, 'the line is a Markdown fence. Remove it'],
  [/^\s*\/\//, 'a comment begins with #, not //'],
  [/^---\s*$/, 'a second document begins here. Remove the ---'],
];

export interface ConfigSource {
  path: string;
  content: ConfigFile;
  /** Throws an error that names the file, the line and the key. */
  refuse(keys: KeyPath, problem: string): never;
}

/** Never looks in the current directory: a cloned repository must not choose the commands that run. */
export async function readConfigFile(option: string | undefined): Promise<ConfigSource | undefined> {
  const named = option ?? (process.env.HARNESS_CONFIG || undefined);
  const path = resolve(named ?? defaultConfigFile());
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === 'ENOENT' && named === undefined) return undefined;
    if (code === 'ENOENT') throw new UsageError(`The config file ${path} does not exist.`);
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw notUtf8(path);
    throw new UsageError(`Could not read the config file ${path}: ${messageOf(error)}`);
  }
  if (text.includes('\0')) throw notUtf8(path);
  return parseConfig(text.replace(/\r\n?/g, '\n'), path);
}

function notUtf8(path: string): UsageError {
  return new UsageError(`The config file ${path} is not UTF-8 text. Save it as UTF-8.`);
}

function parseConfig(text: string, path: string): ConfigSource {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, stringKeys: true });
  const at = (offset: number): string => `${path}, line ${lineCounter.linePos(offset).line}`;
  const describe = (keys: KeyPath, problem: string): string =>
    `${at(offsetOf(document, keys))}: ${keys.join('.') || 'the file'} ${problem}.`;

  const [flaw] = [...document.errors, ...document.warnings];
  if (flaw) {
    const line = text.split('\n')[lineCounter.linePos(flaw.pos[0]).line - 1] ?? '';
    const reason = PASTE_SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? flaw.message;
    throw new UsageError(`${at(flaw.pos[0])}: not valid YAML: ${reason}.`);
  }
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw new UsageError(`${path}: not valid YAML: ${messageOf(error)}.`);
  }
  const parsed = ConfigFileSchema.safeParse(data ?? {}, { error: plainWords });
  if (!parsed.success) {
    throw new UsageError(parsed.error.issues.map((issue) => describe(...locate(issue))).join('\n'));
  }
  return {
    path,
    content: parsed.data,
    refuse(keys, problem) {
      throw new UsageError(describe(keys, problem));
    },
  };
}

function locate(issue: z.core.$ZodIssue): [KeyPath, string] {
  if (issue.code === 'unrecognized_keys') return [[...issue.path, issue.keys[0] ?? ''], issue.message];
  if (issue.code === 'invalid_key') return [issue.path, `is not a valid name: ${issue.issues[0]?.message}`];
  return [issue.path, issue.message];
}

/** Values are never repeated, since one may be a key that was pasted in the wrong place. */
function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_value':
      return `${issue.input === undefined ? 'is missing, and ' : ''}must be one of: ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin === 'string' ? 'is empty' : `must be at least ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters' : ''}`;
    case 'invalid_type':
      if (issue.input === null) return 'has no value';
      if (issue.expected === 'string') return 'must be text. Put it in quotes';
      if (issue.expected === 'number' || issue.expected === 'int')
        return 'must be a whole number, with no quotes or unit';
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
    const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.value === name);
    if (!pair || !isScalar(pair.key)) break;
    offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  return offset;
}
