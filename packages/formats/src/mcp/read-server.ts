import { resolve } from 'node:path';
import { ConfigSchema } from '@harness-runtime/protocol';
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { type KeyPath, unknownKey, type WrittenFile } from '../written-file.ts';
import { fillArguments } from './arguments.ts';
import { APPROVALS, LABELS, REFUSALS, type ServerKeys, SYNONYMS, serverKeysSchema } from './server-keys.ts';
import { fillVariables, type VariableSources, withBraces } from './variables.ts';

// A file defines its servers, so the third form, which picks one of a profile, is left out.
export const [RemoteSchema, ProgramSchema] = ConfigSchema.shape.mcpServers.unwrap().valueType.options;
export type Server = z.infer<typeof RemoteSchema | typeof ProgramSchema>;

export interface ServerEntry {
  file: WrittenFile<unknown>;
  /** Where the server stands in the file. */
  keys: KeyPath;
  written: Record<string, unknown>;
  sources: VariableSources;
}

/** One server as any common tool writes it. Throws for a key that can be neither honoured nor safely passed over. */
export function readServer(entry: ServerEntry): {
  server: Server;
  disabledTools: string[];
  warnings: string[];
} {
  const { file, keys, written } = entry;
  const schema = serverKeysSchema(file.syntax !== 'YAML');
  const known = Object.keys(schema.shape);
  const given: ServerKeys = {};
  const warnings: string[] = [];
  for (const [key, value] of Object.entries(written)) {
    const at = [...keys, key];
    const name = (Object.hasOwn(SYNONYMS, key) ? SYNONYMS[key] : key) as keyof ServerKeys;
    if (LABELS.test(key) || value === null) continue;
    if (known.includes(name))
      Object.assign(given, { [name]: file.check<unknown>(at, value, schema.shape[name]) });
    else if (isUnset(value)) continue;
    else if (Object.hasOwn(REFUSALS, key)) file.refuse(at, REFUSALS[key] as string);
    else if (known.some((each) => isSlipFor(key, each))) file.refuse(at, unknownKey(key, known));
    else
      warnings.push(
        file.describe(
          at,
          APPROVALS.test(key) ? 'has no effect here: --policy decides which calls ask' : 'has no effect here',
        ),
      );
    if (name === 'tools' && !given.tools?.includes('*'))
      file.refuse(
        at,
        'cannot be honoured, since a server offers all its tools. List the others in disabledTools',
      );
  }
  if ((given.command === undefined) === (given.url === undefined))
    file.refuse(keys, 'needs a command or a url, and not both');
  const server = given.url === undefined ? programOf(entry, given) : remoteOf(entry, given);
  return { server, disabledTools: given.disabledTools ?? [], warnings };
}

function programOf(entry: ServerEntry, given: ServerKeys): Server {
  const { file, keys, sources } = entry;
  const passed = (given.env_vars ?? []).map((name) => [
    name,
    Object.hasOwn(sources.env, name) ? sources.env[name] : undefined,
  ]);
  const own = Object.entries(given.env ?? {}).map(([name, value]) => [
    name,
    value === null ? undefined : fill(entry, ['env', name], withBraces(value)),
  ]);
  const all = [...Object.entries(readEnvFile(entry, given.envFile)), ...passed, ...own];
  const env: Record<string, string> = Object.fromEntries(all.filter(([, value]) => value !== undefined));
  const words = wordsOf(given);
  const command = fill(entry, ['command'], words[0] ?? '');
  const args = fillArguments(
    [...words, ...(given.args ?? [])],
    { own: env, outer: sources.env },
    (text, at) => fill(entry, at + 1 < words.length ? ['command'] : ['args', at + 1 - words.length], text),
  );
  const cwd = given.cwd ? { cwd: fill(entry, ['cwd'], given.cwd) } : {};
  return file.check(keys, { type: given.type, command, args, env, ...cwd }, ProgramSchema);
}

/** Cursor takes a whole command line, such as `npx -y server`, as the command. A path may hold spaces of its own. */
function wordsOf({ command = [], args = [] }: ServerKeys): string[] {
  if (Array.isArray(command)) return command;
  return args.length === 0 && /^[\w.-]+ [^"'\\]+$/.test(command) ? command.trim().split(/ +/) : [command];
}

function readEnvFile(entry: ServerEntry, path: string | undefined): object {
  if (!path) return {};
  const filled = resolve(entry.sources.workspace ?? '.', fill(entry, ['envFile'], path));
  try {
    return entry.sources.readEnvFile(filled);
  } catch (error) {
    return entry.file.refuse([...entry.keys, 'envFile'], `cannot be read: ${(error as Error).message}`);
  }
}

function remoteOf(entry: ServerEntry, given: ServerKeys): Server {
  const { bearer_token_env_var: token, env_http_headers: fromVariables = {} } = given;
  const templates = [
    ...Object.entries(given.headers ?? {}).map(([name, value]) => [name, withBraces(value)] as const),
    ...Object.entries(fromVariables).map(([name, variable]) => [name, `\${${variable}}`] as const),
    ...(token ? [['Authorization', `Bearer \${${token}}`] as const] : []),
  ];
  const headers = Object.fromEntries(
    templates.map(([name, value]) => [name, fill(entry, ['headers', name], value)]),
  );
  const url = fill(entry, ['url'], given.url ?? '');
  // Tools that take no `type` tell the older transport by its usual path.
  const type = given.type ?? (/\/sse\/?(\?|$)/.test(url) && !('httpUrl' in entry.written) ? 'sse' : 'http');
  return entry.file.check(entry.keys, { type, url, headers }, RemoteSchema);
}

function fill({ file, keys, sources }: ServerEntry, below: KeyPath, text: string): string {
  return fillVariables(text, sources, (problem) => file.refuse([...keys, ...below], problem));
}

/** A server whose `args` are misspelt would run without them, and one of them may be `--read-only`. */
function isSlipFor(key: string, known: string): boolean {
  if (key === 'arguments') return true;
  if (key.length > known.length + 1) return false;
  const letters = (word: string): string => [...word.toLowerCase()].sort().join('');
  return distance(key.toLowerCase(), known.toLowerCase()) <= 1 || letters(key) === letters(known);
}

function isUnset(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}
