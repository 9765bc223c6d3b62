import { z } from 'zod';
import type { ProgramEnd } from '../worker/outside-operations.ts';
import { PathSchema, pathInput } from './path-input.ts';
import { type AgentTool, defineTool, type ToolContext } from './tool.ts';

const TIMEOUT_MS = 60_000;
const MAX_CONFIG_LENGTH = 2 ** 20;

/** It counts as a read, so it must start no program that the repository names, and change nothing. */
const INERT_SETTINGS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['core.hooksPath', '/dev/null'],
  ['diff.autoRefreshIndex', 'false'],
];
const INERT_ENV = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  GIT_LITERAL_PATHSPECS: '1',
};
const INERT_DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--ignore-submodules=all', '--no-color'];

export function gitDiffTool({ host, worker, maxOutputLength }: ToolContext): AgentTool {
  async function diff(path: string, signal: AbortSignal): Promise<string> {
    const settings = [...INERT_SETTINGS];
    const attempt = (args: string[], maxLength = maxOutputLength): Promise<ProgramEnd> =>
      worker.request(
        'run',
        {
          names: ['git'],
          args: ['--no-pager', ...args],
          env: envOf(settings),
          timeoutMs: TIMEOUT_MS,
          maxLength,
        },
        { signal },
      );
    async function git(args: string[], maxLength?: number): Promise<string> {
      const { output, failure } = await attempt(args, maxLength);
      if (failure) throw new Error(`git ${args[0]} failed. ${output.trim() || failure}`);
      return output;
    }

    if (!/^true$/m.test(await git(['rev-parse', '--is-inside-work-tree'])))
      throw new Error('The workspace is not in the working tree of a git repository.');
    settings.push(...withoutFilters(await git(['config', '--list', '--name-only', '-z'], MAX_CONFIG_LENGTH)));
    const hasNoCommit = (await attempt(['rev-parse', '--verify', '--quiet', 'HEAD'])).failure;
    const base = hasNoCommit ? (await git(['hash-object', '-t', 'tree', '--stdin'])).trim() : 'HEAD';
    const changes = await git([...INERT_DIFF, '--relative', base, '--', path]);
    const untracked = await git(['ls-files', '--others', '--exclude-standard', '--', path]);
    return changes + (untracked && `Untracked files:\n${untracked}`) || 'Nothing has changed.';
  }

  return defineTool({
    kind: 'read',
    description: 'Shows what has changed since the last git commit, and names the untracked files.',
    inputSchema: z.object({ path: PathSchema.default('.') }),
    async prepare({ path }) {
      const located = await pathInput(path, host);
      return {
        input: { ...located },
        run: async ({ signal }) => ({ output: await diff(located.path, signal) }),
      };
    },
  });
}

/** No option of git turns filters off, so each one is emptied by its name. */
function withoutFilters(keys: string): [string, string][] {
  if (keys.length >= MAX_CONFIG_LENGTH || keys.includes('\uFFFD'))
    throw new Error("The repository's config is too long or not UTF-8, so its filters cannot be turned off.");
  const filters = new Set(keys.split('\0').flatMap((key) => /^filter\..*\./ms.exec(key) ?? []));
  return [...filters].flatMap((filter) =>
    ['clean', 'smudge', 'process', 'required'].map((name): [string, string] => [filter + name, '']),
  );
}

function envOf(settings: [string, string][]): Record<string, string> {
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...INERT_ENV, GIT_CONFIG_COUNT: String(settings.length), ...Object.fromEntries(pairs) };
}
