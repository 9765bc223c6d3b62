import { constants, copyFile, lstat, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createStore, inStore, objectPath } from '../../snapshots/object-store.ts';
import { onDisk, type RawPath } from '../../snapshots/raw-paths.ts';
import { readVersions, type Span, type Version, type Versions } from '../../snapshots/trees.ts';
import { runGit, unlessGitFails } from '../run.ts';
import type { OwnRepository } from './own-repository.ts';

/** What others than the agent did to one path, such as setup. */
export interface Byproduct extends Versions {
  /** What they wrote before `after`. The agent may have committed one of these, and a rewind may bring one back. */
  between?: Version[] | undefined;
}

export type Byproducts = ReadonlyMap<RawPath, Byproduct>;

export function isWrittenBy({ after, between = [] }: Byproduct, version: Version | undefined): boolean {
  return [after, ...between].includes(version);
}

/** Adds what was done in these spans, oldest first. Of two changes with the agent's own between them, the later counts. */
export async function readByproducts(
  snapshots: string,
  spans: readonly Span[],
  inherited: Iterable<[RawPath, Byproduct]>,
): Promise<Byproducts> {
  const all = new Map(inherited);
  for (const span of spans) {
    for (const [path, { before, after }] of await readVersions(snapshots, span.before, span.after)) {
      const earlier = all.get(path);
      if (earlier && isWrittenBy(earlier, before)) {
        const between = [...new Set([earlier.between ?? [], earlier.after ?? []].flat())];
        all.set(path, { before: earlier.before, after, between });
      } else all.set(path, { before, after });
    }
  }
  return all;
}

/** Gives the snapshots of a fork the bytes that are needed to undo them. */
export async function copyByproducts(byproducts: Byproducts, from: string, to: string): Promise<void> {
  await createStore(to);
  for (const { before, after } of byproducts.values()) {
    for (const [, object = ''] of [before, before && after].flatMap((version) =>
      version ? [version.split(' ')] : [],
    )) {
      await mkdir(dirname(objectPath(to, object)), { recursive: true });
      await copyFile(objectPath(from, object), objectPath(to, object), constants.COPYFILE_EXCL).catch(
        (error) => {
          if (error.code !== 'EEXIST') throw error;
        },
      );
    }
  }
}

/**
 * Leaves only the agent's lines in a file of the work tree that it changed after another had. The file stays whole if
 * the two changes touch, or if the agent has committed the other's too.
 */
export async function takeOutByproduct(
  repository: OwnRepository,
  snapshots: string,
  { path, byproduct, committed }: { path: RawPath; byproduct: Versions; committed: Version },
): Promise<void> {
  const file = onDisk(repository.workTree, path);
  const [before, after, head] = [byproduct.before, byproduct.after, committed].map(
    (version) => /^100... (.+)/.exec(version ?? '')?.[1],
  );
  // An earlier version of a folder on the way may be a link, which must not lead the server to another file.
  const isInside = (await realpath(file, 'buffer').catch(() => undefined))?.equals(file);
  if (!before || !after || !head || !isInside || !(await lstat(file)).isFile()) return;
  const place = (name: string): string => join(repository.directory, name);
  for (const object of [before, after])
    await writeFile(place(object), (await runGit(['cat-file', 'blob', object], inStore(snapshots))).stdout);
  async function undoneIn(content: Buffer): Promise<Buffer | undefined> {
    await writeFile(place('ours'), content);
    return repository
      .run(['merge-file', '--stdout', ...['ours', after, before].map((name) => place(name ?? ''))])
      .catch(unlessGitFails);
  }
  const ofHead = await repository.run(['cat-file', 'blob', head]);
  const merged = (await undoneIn(ofHead))?.equals(ofHead) && (await undoneIn(await readFile(file)));
  if (merged) await writeFile(file, merged);
}
