import { join, relative, resolve } from 'node:path';
import { ProtocolError } from '@harness-runtime/protocol';
import { type Remote, withConnection } from './remote.ts';
import { GitError, type GitOptions, runGit, unlessGitFails } from './run.ts';

const MAX_DEPTH = 10;
const MAX_SUBMODULES = 1000;

/** Judges an address that a repository names as it would the caller's own, and throws to refuse it. */
export type AdmitSubmodule = (url: string) => Promise<Remote>;

interface Options {
  admit: AdmitSubmodule;
  optionsIn(directory: string): GitOptions;
}

interface Submodule {
  name: string;
  path: string;
  url: string;
}

/** For a clone that no agent has had yet. Git is told of one submodule at a time, so each gets its own credentials and reach. */
export async function cloneSubmodules(
  root: string,
  url: string,
  { admit, optionsIn }: Options,
): Promise<void> {
  let count = 0;

  async function cloneOne(parent: string, parentUrl: string, submodule: Submodule): Promise<string> {
    const address = resolveSubmoduleUrl(submodule.url, parentUrl);
    if (/^(\/|file:)/i.test(address) && !parentUrl.startsWith('/'))
      throw new ProtocolError('FORBIDDEN', 'A repository on the network may not name a path of the server.');
    return withConnection(await admit(address), async (connection) => {
      const args = ['submodule', '--quiet', 'update', '--checkout', '--', submodule.path];
      const config = { [`submodule.${submodule.name}.url`]: connection.url };
      await connection.git(root, args, { ...optionsIn(parent), config });
      return connection.url;
    });
  }

  async function cloneAll(parent: string, parentUrl: string, depth: number): Promise<void> {
    const cloned: Submodule[] = [];
    for (const submodule of await submodulesOf(optionsIn(parent))) {
      if (++count > MAX_SUBMODULES || depth > MAX_DEPTH)
        throw new GitError(
          'submodule',
          `it has over ${MAX_SUBMODULES} submodules, or they nest over ${MAX_DEPTH} deep.`,
        );
      const url = await cloneOne(parent, parentUrl, submodule).catch((error) => {
        const path = JSON.stringify(relative(root, join(parent, submodule.path)));
        if (!(error instanceof ProtocolError) || !['FORBIDDEN', 'VALIDATION_ERROR'].includes(error.code))
          throw error;
        throw new ProtocolError(error.code, `Could not clone the submodule ${path}. ${error.message}`);
      });
      cloned.push({ ...submodule, url });
    }
    for (const { name, path, url } of cloned) {
      await runGit(['config', `submodule.${name}.url`, url], optionsIn(parent));
      await cloneAll(join(parent, path), url, depth + 1);
    }
  }

  await cloneAll(root, url, 1);
}

/** Those that the commit has, and that `git clone --recurse-submodules` would clone. */
async function submodulesOf(options: GitOptions): Promise<Submodule[]> {
  const records = async (...args: string[]): Promise<string[]> =>
    (await runGit(args, options)).stdout.toString().split('\0');
  const settings = await records('config', '-z', '--no-includes', '--blob=HEAD:.gitmodules', '--list').catch(
    unlessGitFails,
  );
  if (!settings) return [];
  const byName = new Map<string, Record<string, string>>();
  for (const setting of settings) {
    const [, name, key = '', value = ''] =
      /^submodule\.([^\n]+)\.(path|url|update)\n(.*)$/s.exec(setting) ?? [];
    if (name !== undefined) byName.set(name, { ...byName.get(name), [key]: value });
  }
  const links = new Set(
    (await records('ls-files', '-z', '--stage')).map((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1]),
  );
  return [...byName].flatMap(([name, { path, url, update }]) =>
    path && url && update !== 'none' && links.has(path) ? { name, path, url } : [],
  );
}

/** As git does, it takes the parent's address for a folder. It never climbs to another host. */
export function resolveSubmoduleUrl(url: string, parent: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|(?:[^/:[]|\[[^\]]*\])*:|)(.*)$/.exec(parent) ?? [];
  const resolved = resolve('/', path, url);
  return host + (path.startsWith('/') || host.includes('://') ? resolved : resolved.slice(1));
}
