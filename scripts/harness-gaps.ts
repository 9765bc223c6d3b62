import type { Case, CaseResult } from '../packages/conformance/src/index.ts';

/** By harness: the cases that it cannot pass, for reasons that its page gives. None may bear on a claim. */
export const KNOWN_GAPS: Record<string, string[]> = {};

type Described = Pick<Case, 'name'> & { proves?: string | undefined; given?: string[] };

/** Why a run does not bear out a manifest. Empty when it does. */
export function faultsOf(
  results: readonly CaseResult[],
  cases: readonly Described[],
  capabilities: Record<string, string>,
  gaps: readonly string[] = [],
): string[] {
  const statusOf = (name: string): string | undefined => results.find((each) => each.name === name)?.status;
  const unshown = Object.entries(capabilities)
    .filter(([, level]) => level !== 'unsupported')
    .filter(([claim]) => !cases.some(({ name, proves }) => proves === claim && statusOf(name) === 'passed'))
    .map(([claim]) => `it claims ${claim}, which no case showed`);
  const failures = cases
    .filter(({ name }) => statusOf(name) === 'failed')
    .filter(({ name, proves, given = [] }) => proves || given.length > 0 || !gaps.includes(name))
    .map(({ name }) => `it fails "${name}"`);
  const closed = gaps
    .filter((name) => statusOf(name) !== 'failed')
    .map((name) => `"${name}" is no gap any more`);
  return [...unshown, ...failures, ...closed];
}
