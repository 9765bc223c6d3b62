import { fileURLToPath } from 'node:url';
import type { KeyPath, WrittenFile } from '@harness-runtime/formats/internal';
import type { Config, Workspace } from '@harness-runtime/protocol';
import type { Candidate as Runner } from '@harness-runtime/sdk';
import { environmentIn } from '../config/environment-file.ts';
import { pathFrom, readYamlFile } from '../config/yaml-file.ts';
import { type EnvironmentChoice, isEnvironmentFile, readEnvironment } from '../environment.ts';
import { type CredentialOptions, credentialsFor } from '../git-credentials.ts';
import { type EvalFile, EvalFileSchema } from './schema.ts';

const MAX_TRIALS = 100_000;

/** Begins with a scheme, or with `host:` as ssh has it. */
const REMOTE = /^[^/]+:/;
const HTTP = /^https?:/;

export type GitSource = Extract<Workspace, { git: unknown }>['git'];

export interface Candidate extends Pick<Runner, 'providerId' | 'profileId'> {
  name: string;
  config: Config;
  /** Its place in the file. */
  keys: KeyPath;
}

export interface Task {
  name: string;
  prompt: string;
  git: GitSource | undefined;
  environment: EnvironmentChoice | undefined;
  config: Pick<Config, 'check' | 'limits' | 'policy'>;
  /** Where the file sets this key for the task: in the task, or in the defaults. */
  keysOf(key: SharedKey): KeyPath;
}

/** What an evaluation file asks for, with its defaults, paths and variables filled in. */
export interface Suite {
  file: Source;
  candidates: Candidate[];
  tasks: Task[];
  repeats: number;
}

type Source = WrittenFile<EvalFile>;
type Shared = NonNullable<EvalFile['defaults']>;
type SharedKey = keyof Shared;

export async function readSuite(path: string, options: CredentialOptions = {}): Promise<Suite> {
  const file: Source = await readYamlFile(path, 'evaluation file', EvalFileSchema);
  const { content } = file;
  const { repeats = 1 } = content;
  const count = content.tasks.length * content.candidates.length * repeats;
  if (count > MAX_TRIALS)
    file.refuse([], `asks for ${count} trials, and the most is ${MAX_TRIALS}. Split it`);
  const candidates = content.candidates.map((candidate, at) => candidateOf(file, candidate, at));
  const tasks: Task[] = [];
  for (const [at, task] of content.tasks.entries()) tasks.push(await taskOf(file, task, at));
  requireOwnNames(file, 'candidates', candidates);
  requireOwnNames(file, 'tasks', tasks);
  await lendCredentials(
    tasks.flatMap(({ git }) => git ?? []),
    options,
  );
  return { file, candidates, tasks, repeats };
}

export function isLocal({ url }: GitSource): boolean {
  return url.startsWith('/');
}

/** Safe to keep and to show. */
export function withoutPassword(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1');
}

function candidateOf(file: Source, written: EvalFile['candidates'][number], at: number): Candidate {
  const { name, provider, profile, ...config } = written;
  const keys = ['candidates', at];
  if ((provider === undefined) === (profile === undefined))
    file.refuse(keys, 'must have exactly one of provider and profile');
  return {
    name:
      name ?? [provider ?? profile, config.endpoint, config.model, config.effort].filter(Boolean).join('/'),
    providerId: provider,
    profileId: profile,
    config,
    keys,
  };
}

async function taskOf(file: Source, own: EvalFile['tasks'][number], at: number): Promise<Task> {
  const { defaults } = file.content;
  const task = { ...defaults, ...own };
  const { name, prompt, check, policy, environment } = task;
  const keysOf: Task['keysOf'] = (key) =>
    key in own || !defaults?.[key] ? ['tasks', at, key] : ['defaults', key];
  if (!check)
    file.refuse(keysOf('check'), 'is missing. Give the command that passes when the task is solved');
  return {
    name,
    prompt,
    git: await gitOf(file, task, keysOf),
    environment: await environmentOf(file, environment, keysOf('environment')),
    config: { check, policy, limits: { ...defaults?.limits, ...own.limits } },
    keysOf,
  };
}

async function gitOf(file: Source, task: Shared, keysOf: Task['keysOf']): Promise<GitSource | undefined> {
  const { repository, ref, submodules, credentials } = task;
  if (repository === undefined) {
    const stray = (['ref', 'submodules', 'credentials'] as const).find((key) => task[key] !== undefined);
    return stray && file.refuse(keysOf('repository'), `is missing, and ${stray} needs one`);
  }
  if (!REMOTE.test(repository) || repository.startsWith('file:///')) {
    const url = pathFrom(file.path, URL.canParse(repository) ? fileURLToPath(repository) : repository);
    return { url, ref, submodules };
  }
  // So that the defaults can hold credentials for some tasks, while others use ssh.
  if (!credentials || !HTTP.test(repository)) return { url: repository, ref, submodules };
  const { username, passwordEnv } = credentials;
  const password =
    process.env[passwordEnv]?.trim() ||
    file.refuse([...keysOf('credentials'), 'passwordEnv'], 'names a variable that is not set');
  return { url: repository, ref, submodules, credentials: { username, password } };
}

/** For the repositories that the file gives none. One variable serves one host, or each would see another's password. */
async function lendCredentials(sources: GitSource[], options: CredentialOptions): Promise<void> {
  const overHttp = sources.filter(({ url }) => HTTP.test(url));
  if (!options.credentialHelper && new Set(overHttp.map(({ url }) => URL.parse(url)?.origin)).size > 1)
    return;
  const lacking = overHttp.filter(({ url, credentials }) => !credentials && url === withoutPassword(url));
  for (const [url, same] of Map.groupBy(lacking, (source) => source.url)) {
    const credentials = await credentialsFor(url, options);
    for (const source of same) source.credentials = credentials;
  }
}

async function environmentOf(
  file: Source,
  written: Shared['environment'],
  keys: KeyPath,
): Promise<EnvironmentChoice | undefined> {
  if (typeof written !== 'string') return written && environmentIn(file, keys, written);
  return isEnvironmentFile(written) ? readEnvironment(pathFrom(file.path, written)) : written;
}

function requireOwnNames(file: Source, list: string, items: { name: string }[]): void {
  const seen = new Set<string>();
  for (const [at, { name }] of items.entries()) {
    if (seen.has(name)) file.refuse([list, at], 'has the name of an earlier one. Give it a name of its own');
    seen.add(name);
  }
}
