const MAX_BRANCHES = 1000;
const MAX_TIPS = 20;
const MAX_COMMITS = 5000;

/** What a conversation has pushed, newest first. It is kept where no agent, fork or rewind can change it. */
export interface PushRecord {
  /** `tips` has the last commit that the remote took, and before it those of which no answer came. */
  branches: { name: string; tips: string[] }[];
  /** The commits that it brought to the remote. A rebased copy of another's commit is not among them. */
  commits: string[];
  /** The last commit for what was uncommitted, so that a repeat makes the same one. */
  made?: { parent?: string | undefined; tree: string; seconds: number } | undefined;
}

export const NOTHING_PUSHED: PushRecord = { branches: [], commits: [] };

export function tipsOf(record: PushRecord, branch: string): string[] {
  return record.branches.find(({ name }) => name === branch)?.tips ?? [];
}

export function withTips(record: PushRecord, name: string, tips: readonly string[]): PushRecord {
  const others = record.branches.filter((branch) => branch.name !== name);
  const branch = { name, tips: [...new Set(tips)].slice(0, MAX_TIPS) };
  return { ...record, branches: [branch, ...others].slice(0, MAX_BRANCHES) };
}

export function withCommits(record: PushRecord, commits: readonly string[]): PushRecord {
  return { ...record, commits: [...new Set([...commits, ...record.commits])].slice(0, MAX_COMMITS) };
}
