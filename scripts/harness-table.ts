import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { HARNESSES, type Harness } from '../packages/cli/src/harnesses.ts';

export const RESULTS_FILE = `${import.meta.dirname}/../docs/harnesses/matrix.json`;

/** What the last run of the provider suite showed of one harness. */
export interface Result {
  /** Absent for the built-in agent, which is this repository's own. */
  version?: string | undefined;
  capabilities: Record<string, string>;
  passed: number;
  /** Cases that it fails, none of which bears on a claim. */
  gaps: string[];
}

const COLUMNS = {
  'event.streaming': 'Stream',
  'execution.cancel': 'Cancel',
  'policy.enforce': 'Policy',
  'action.approval': 'Approve',
  'action.input': 'Ask',
  'action.durable': 'Durable',
  'conversation.continuity': 'History',
  'input.image': 'Image',
  'output.reasoning': 'Reason',
  'output.structured': 'Schema',
  'usage.tokens': 'Usage',
  'extension.mcp': 'MCP',
  'extension.skills': 'Skills',
  'extension.subagents': 'Subagents',
  'workspace.trust': 'Trust',
};

export function readResults(): Record<string, Result> {
  return JSON.parse(readFileSync(RESULTS_FILE, 'utf8'));
}

/** One that npm cannot install is never run, and so has no claims in the table. */
export function isRunnable({ release, command }: Harness): boolean {
  return release !== undefined || command === undefined;
}

/** Throws if a manifest or a tested version is not the one that was run. */
export function harnessTable(): string {
  const results = readResults();
  const rows = HARNESSES.map((harness) => {
    const { id, release } = harness;
    const { name, capabilities } = harness.create().manifest;
    const title = `[${name}](harnesses/${id}.md) \`${id}\``;
    if (!isRunnable(harness)) return [title, 'not run', '', ...Object.keys(COLUMNS).map(() => '')];
    const result = results[id];
    if (
      result?.version !== release?.version ||
      !result ||
      !isDeepStrictEqual(result.capabilities, capabilities)
    )
      throw new Error(
        `The claims or the version of ${id} have not been run. Run \`pnpm harness-matrix ${id}\`.`,
      );
    const cases = `${result.passed} of ${result.passed + result.gaps.length}`;
    const levels = Object.keys(COLUMNS).map((capability) => result.capabilities[capability] ?? 'unsupported');
    return [
      title,
      result.version ?? 'built in',
      cases,
      ...levels.map((level) => (level === 'unsupported' ? '-' : level)),
    ];
  });
  const heading = ['Harness', 'Tested version', 'Cases', ...Object.values(COLUMNS)];
  const legend = Object.entries(COLUMNS).map(([capability, short]) => `${short} is \`${capability}\``);
  const gaps = Object.entries(results).flatMap(([id, { gaps }]) =>
    gaps.length > 0 ? `- \`${id}\` fails: ${gaps.map((gap) => `"${gap}"`).join('; ')}.` : [],
  );
  const table = [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return [table.join('\n'), `${legend.join(', ')}.`, gaps.join('\n')].filter(Boolean).join('\n\n');
}
