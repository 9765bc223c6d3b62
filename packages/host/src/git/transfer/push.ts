import { randomUUID } from 'node:crypto';
import { ProtocolError } from '@harness-runtime/protocol';
import type { PushResult } from '@harness-runtime/protocol/deployment';
import { type Remote, RemoteError } from '../remote.ts';
import { unlessGitFails } from '../run.ts';
import { describeMove, type Move } from './ancestry.ts';
import { type CommitOptions, commitWork } from './commit-work.ts';
import { type Exchange, FETCH, withExchange } from './exchange.ts';
import { type PushRecord, tipsOf, withCommits, withTips } from './push-record.ts';

const MAX_OMITTED = 100;
/** Git drops the server's settings on its way to a local remote, so they are given again. */
const RUNS_NOTHING = [
  'git -c core.hooksPath=/dev/null -c core.fsmonitor= -c core.alternateRefsCommand=true',
  '-c receive.denyCurrentBranch=refuse -c receive.autoGc=false receive-pack',
].join(' ');

interface PushOptions extends CommitOptions {
  remote: Remote;
  /** What the clone began at. */
  ref: string | undefined;
  branch: string;
  allowDefaultBranch: boolean | undefined;
  record: PushRecord;
  /** Must outlast a crash once it resolves. */
  keep(record: PushRecord): Promise<void>;
  /** Awaited as soon as the remote has the commit. */
  onPushed(commit: string): Promise<void>;
}

interface RemoteState {
  /** Where the branch is, if it exists. */
  tip: string | undefined;
  /** The default branch, and the one that was cloned. */
  others: string[];
}

/** The workspace gets the new commit only once the remote has it, so a push that is refused changes nothing. */
export function pushWork(options: PushOptions): Promise<PushResult> {
  const { remote, work, branch } = options;
  return withExchange({ ...options, verb: 'push to', workspace: work.workspace }, async (exchange) => {
    const { repository } = exchange;
    const { commit, omitted, made } = await commitWork(repository, options, options.record.made);
    const { tip, others } = await lookAtRemote(exchange, options);
    let record: PushRecord = { ...options.record, ...(made && { made }) };
    const tips = tipsOf(record, branch);
    const move =
      tip && tip !== commit ? await describeMove(repository, { from: tip, to: commit, others }) : undefined;
    // Somebody has built on this very push since it was first made.
    const isOvertaken = move?.isBackward && tips.includes(commit) && !tips.includes(tip ?? '');

    if (tip !== commit && !isOvertaken) {
      if (move && !move.isForward)
        requireOurs(move, { branch, isAtOurTip: tips.includes(tip ?? ''), record });
      const known = [...(tip ? [tip] : []), ...others];
      const brought = await repository.git('rev-list', commit, '--not', '--remotes=origin', ...known);
      const copies = move ? copiesOfOthers(move, record) : [];
      record = withCommits(
        record,
        brought.split('\n').filter((id) => id && !copies.includes(id)),
      );
      // The answer may be lost, and the next push must then know the commit for ours.
      await options.keep(withTips(record, branch, [commit, ...tips.filter((each) => each === tip), ...tips]));
      await send(exchange, remote, { branch, commit, tip });
    }
    await options.keep(withTips(record, branch, [commit]));
    await options.onPushed(commit);
    // The name may be in the way of a branch that the remote once had. The next fetch clears that.
    await repository
      .git(
        'update-ref',
        '--no-deref',
        '-m',
        'update by push',
        `refs/remotes/origin/${branch}`,
        (isOvertaken && tip) || commit,
      )
      .catch(unlessGitFails);
    await repository.writeBack();
    return { branch, commit, ...(omitted.length > 0 && { omitted: omitted.slice(0, MAX_OMITTED) }) };
  });
}

/** Also fetches those commits. Without them git could not judge the push, and would send the whole history. */
async function lookAtRemote({ repository, talk }: Exchange, options: PushOptions): Promise<RemoteState> {
  const { branch, ref = 'HEAD' } = options;
  const [target, cloned] = [`refs/heads/${branch}`, `refs/heads/${ref.replace(/^refs\/heads\//, '')}`];
  const listed = await talk(['ls-remote', '--symref'], ['HEAD', target, cloned]);
  const refs = new Map(
    Array.from(listed.matchAll(/^(\w+)\t(.+)$/gm), ([, commit = '', name]) => [name, commit]),
  );
  const tip = refs.get(target);
  const head = /^ref: (.+)\tHEAD$/m.exec(listed)?.[1];
  // An empty repository names its default branch only to a clone, and an old server never does.
  const seemsDefault = refs.has('HEAD') ? tip === refs.get('HEAD') : !options.baseCommit && target === cloned;
  if ((head ? head === target : seemsDefault) && !options.allowDefaultBranch)
    throw rejection(
      'default_branch',
      `${branch} is the default branch of the remote. Name another, or set allowDefaultBranch.`,
    );

  const others = [head ?? 'HEAD', cloned].filter((name) => name !== target);
  const commitOf = (name: string): string | undefined => refs.get(name === head ? 'HEAD' : name);
  const missing: string[] = [];
  for (const name of new Set([target, ...others])) {
    const commit = commitOf(name);
    if (commit && !(await repository.commitOf(commit))) missing.push(name);
  }
  if (missing.length > 0) await talk([...FETCH, '--no-tags'], missing);
  if (tip && !(await repository.commitOf(tip))) throw changedMeanwhile(branch);
  const present = await Promise.all(others.flatMap((name) => commitOf(name) ?? []).map(repository.commitOf));
  return { tip, others: present.filter((commit) => commit !== undefined) };
}

function requireOurs(
  { lost, gained }: Move,
  { branch, isAtOurTip, record }: { branch: string; isAtOurTip: boolean; record: PushRecord },
): void {
  const advice = `Fetch, have the agent rebase on origin/${branch} or merge it, and push again. Or name another branch.`;
  if (!isAtOurTip)
    throw rejection(
      'remote_changed',
      `${branch} has commits on the remote that the workspace lacks, and is not as this conversation last pushed it. ${advice}`,
    );
  const [own, kept] = [new Set(record.commits), new Set(gained.map(({ identity }) => identity))];
  const dropped = lost.find(({ id, identity }) => !own.has(id) && !kept.has(identity));
  if (dropped)
    throw rejection(
      'remote_changed',
      `The push would drop the commit ${dropped.id} from ${branch}, and this conversation did not make it. ${advice}`,
    );
}

/** A rebase gives another's commit a new name, and it stays theirs. */
function copiesOfOthers({ lost, gained }: Move, record: PushRecord): string[] {
  const own = new Set(record.commits);
  const theirs = new Set(lost.filter(({ id }) => !own.has(id)).map(({ identity }) => identity));
  return gained.filter(({ identity }) => theirs.has(identity)).map(({ id }) => id);
}

async function send(
  { repository, talk }: Exchange,
  remote: Remote,
  { branch, commit, tip = '' }: { branch: string; commit: string; tip: string | undefined },
): Promise<void> {
  // Git would prefer a ref of the agent's that is named like the commit.
  const source = `refs/${randomUUID()}`;
  const target = `refs/heads/${branch}`;
  const receiver = remote.url.startsWith('/') && !remote.isTrusted ? [`--receive-pack=${RUNS_NOTHING}`] : [];
  await repository.git('update-ref', source, commit);
  await talk(
    ['push', '--quiet', `--force-with-lease=${target}:${tip}`, ...receiver],
    [`${source}:${target}`],
  ).catch((error) => {
    if (!(error instanceof RemoteError) || !/^ ! \[(remote )?rejected\]/m.test(error.reason)) throw error;
    if (/\(stale info\)|but expected|reference already exists/.test(error.reason))
      throw changedMeanwhile(branch);
    const words = error.reason
      .replaceAll(`${source} -> `, '')
      .replace(/^(To |error: failed to push).*\n?| +$/gm, '');
    throw rejection('declined', `The remote declined ${branch}:\n${words.trim()}`);
  });
  await repository.git('update-ref', '-d', source);
}

function changedMeanwhile(branch: string): ProtocolError {
  return rejection(
    'remote_changed',
    `Somebody changed ${branch} on the remote during the push. Fetch, and push again.`,
  );
}

function rejection(reason: 'default_branch' | 'remote_changed' | 'declined', message: string): ProtocolError {
  return new ProtocolError('PUSH_REJECTED', message, { details: { reason } });
}
