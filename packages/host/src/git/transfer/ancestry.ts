import { createHash } from 'node:crypto';
import { GitError } from '../run.ts';
import type { OwnRepository } from './own-repository.ts';

export interface Commit {
  id: string;
  parents: string[];
  /** The author, the time and the first line of the message, which a rebase keeps. */
  identity: string;
}

interface Tips {
  /** Where the branch is on the remote. */
  from: string;
  to: string;
  /** Other branches of the remote, which keep their commits. */
  others: readonly string[];
}

export interface Move {
  /** Whether `to` has `from` in its history. */
  isForward: boolean;
  /** Whether `from` has `to` in its history. */
  isBackward: boolean;
  lost: Commit[];
  gained: Commit[];
}

/**
 * What moving a branch would do. Git takes an object's name on trust, and an agent can store any text under any name.
 * So git only says which commits to read, and the answer comes from those that match their names.
 */
export async function describeMove(repository: OwnRepository, { from, to, others }: Tips): Promise<Move> {
  const edge = await repository.git('rev-list', '--boundary', from, '--not', to, ...others);
  const shared = edge.split('\n').flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  const floor = await repository.git('merge-base', '--octopus', from, to, ...shared).catch(() => '');
  const ids = await repository.run(['rev-list', from, to, ...others, ...(floor ? ['--not', floor] : [])]);
  const commits = parseCommits(await repository.run(['cat-file', '--batch', '--buffer'], { input: ids }));

  function reach(...tips: string[]): Set<string> {
    const reached = new Set(tips);
    for (const id of reached) for (const parent of commits.get(id)?.parents ?? []) reached.add(parent);
    return reached;
  }
  const [old, next, elsewhere] = [reach(from), reach(to), reach(...others)];
  const lost = [...old]
    .filter((id) => !next.has(id) && !elsewhere.has(id))
    .map((id) => commits.get(id) ?? damaged(id));
  const gained = [...next].filter((id) => !old.has(id)).flatMap((id) => commits.get(id) ?? []);
  return { isForward: next.has(from), isBackward: old.has(to), lost, gained };
}

function parseCommits(batch: Buffer): Map<string, Commit> {
  const commits = new Map<string, Commit>();
  for (let at = 0; at < batch.length; ) {
    const start = batch.indexOf('\n', at) + 1;
    const [id = '', , size] = batch.toString('latin1', at, start - 1).split(' ');
    const content = batch.subarray(start, start + Number(size));
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
    if (hash.update(`commit ${size}\0`).update(content).digest('hex') !== id) damaged(id);
    const text = content.toString('latin1');
    const parents = /^tree \w+\n((?:parent \w+\n)*)/.exec(text)?.[1]?.match(/\w{40,}/g) ?? [];
    const identity = `${/^author .*/m.exec(text)}${/\n\n.*/.exec(text)}`;
    commits.set(id, { id, parents, identity });
    at = start + content.length + 1;
  }
  return commits;
}

function damaged(id: string): never {
  throw new GitError('cat-file', `the commit ${id} is damaged.`);
}
