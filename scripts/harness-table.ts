import { ModelApiSchema } from '../packages/cli/src/config/provider-schema.ts';
import { HARNESSES } from '../packages/cli/src/harnesses.ts';
import type { Result } from './harness-gaps.ts';
import { RUNS, readResults } from './harness-record.ts';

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
  'extension.tools': 'Tools',
  'execution.steer': 'Steer',
  'action.edit': 'Edit',
  'execution.plan': 'Plan',
  'model.effort': 'Effort',
};

/** Features of the server, which have no level. Each column is the outcome of the case whose name begins so. */
const FEATURE_COLUMNS = { Rules: 'runs a call once, as the approval', Rewind: 'forgets the turns after' };

/** Shows the record alone, so it claims nothing that has not been run. */
export function harnessTable(): string {
  const results = readResults();
  const heading = [
    'Harness',
    'Tested version',
    'Cases',
    ...Object.values(COLUMNS),
    ...Object.keys(FEATURE_COLUMNS),
  ];
  const rows = HARNESSES.map(({ id, create }) => {
    const title = `[${create().manifest.name}](harnesses/${id}.md) \`${id}\``;
    const result = results[id];
    if (!result) return [title, 'not run', ...heading.slice(2).map(() => '')];
    const { version = 'built in', capabilities, passed } = result;
    const levels = Object.keys(COLUMNS).map((capability) => capabilities[capability] ?? 'unsupported');
    return [
      title,
      version,
      scoreOf(result),
      ...levels.map((level) => (level === 'unsupported' ? '-' : level)),
      ...Object.values(FEATURE_COLUMNS).map((start) =>
        passed.some((name) => name.startsWith(start)) ? 'yes' : '-',
      ),
    ];
  });
  const legend = Object.entries(COLUMNS).map(([capability, short]) => `${short} is \`${capability}\``);
  const gaps = Object.entries(results).flatMap(([id, { failed }]) =>
    failed.length > 0 ? `- \`${id}\` fails: ${failed.map((gap) => `"${gap}"`).join('; ')}.` : [],
  );
  return [tableOf(heading, rows), `${legend.join(', ')}.`, gaps.join('\n')].filter(Boolean).join('\n\n');
}

/** The cases passed on each format, by each harness that is run on all of them. */
export function formatTable(): string {
  const results = readResults();
  const apis = ModelApiSchema.options;
  const harnesses = new Set(RUNS.flatMap(({ harness, api }) => (api ? [harness] : [])));
  const rows = [...harnesses].map(({ id, modelApis, create }) => [
    create().manifest.name ?? id,
    ...apis.map((api) =>
      modelApis?.includes(api) ? `${scoreOf(results[id])}, its own` : scoreOf(results[`${id}:${api}`]),
    ),
  ]);
  return tableOf(['Harness', ...apis.map((api) => `\`${api}\``)], rows);
}

function scoreOf(result: Result | undefined): string {
  return result ? `${result.passed.length} of ${result.passed.length + result.failed.length}` : 'not run';
}

function tableOf(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
