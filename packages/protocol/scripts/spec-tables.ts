import {
  CAPABILITIES,
  EVENT_TYPES,
  EXECUTION_ERRORS,
  type ExecutionState,
  isTerminalState,
  REQUEST_ERRORS,
  ROUTES,
  type Route,
  TRANSITIONS,
} from '../src/index.ts';

const code = (text: string): string => `\`${text}\``;

function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const moves = Object.entries(TRANSITIONS).flatMap(([event, byState]) =>
  Object.entries(byState).map(([from, targets]) => ({ event, from, targets })),
);

function stateDiagram(): string {
  const edges = moves.flatMap(({ event, from, targets }) =>
    targets.filter((to) => to !== from).map((to) => ({ edge: `${from} --> ${to}`, event })),
  );
  const labelled = [...Map.groupBy(edges, ({ edge }) => edge)].map(
    ([edge, causes]) => `${edge}: ${causes.map(({ event }) => event).join(', ')}`,
  );
  const ends = [...new Set<ExecutionState>(moves.flatMap(({ targets }) => targets))].filter(isTerminalState);
  const lines = ['[*] --> queued: run.queued', ...labelled, ...ends.map((state) => `${state} --> [*]`)];
  return ['```mermaid', 'stateDiagram-v2', ...lines.map((line) => `  ${line}`), '```'].join('\n');
}

/** The text of each generated block of the specification, by the name in its marker. */
export const SPEC_TABLES: Record<string, string> = {
  'state-diagram': stateDiagram(),
  transitions: table(
    ['Event', 'From', 'To'],
    moves.map(({ event, from, targets }) => [code(event), code(from), targets.map(code).join(', ')]),
  ),
  'event-types': table(
    ['Type', 'Meaning'],
    Object.entries(EVENT_TYPES).map(([type, { meaning }]) => [code(type), meaning]),
  ),
  'request-errors': table(
    ['Status', 'Code', 'Meaning'],
    Object.entries(REQUEST_ERRORS).map(([name, { status, meaning }]) => [status, code(name), meaning]),
  ),
  'execution-errors': table(
    ['Code', 'Retryable', 'Meaning'],
    Object.entries(EXECUTION_ERRORS).map(([name, { retryable, meaning }]) => [
      code(name),
      retryable ? 'yes' : 'no',
      meaning,
    ]),
  ),
  capabilities: table(
    ['Capability', 'Meaning'],
    Object.entries(CAPABILITIES).map(([name, meaning]) => [code(name), meaning]),
  ),
  routes: table(
    ['Route', 'Operation', 'Status', 'Purpose'],
    Object.entries<Route>(ROUTES).map(([id, { method, path, status, summary, feature }]) => [
      code(`${method} ${path}`),
      code(id),
      status,
      feature ? `${summary} (feature ${code(feature)})` : summary,
    ]),
  ),
};
