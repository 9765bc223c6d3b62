import type { CaseResult, Report } from './suite.ts';

export type ReportFormat = 'text' | 'json' | 'junit';

/** The text ends with a line feed. */
export function formatReport(report: Report, format: ReportFormat): string {
  switch (format) {
    case 'text':
      return `${[printable(report.suite), ...report.results.map(formatResult), summary(report)].join('\n')}\n`;
    case 'json':
      return `${JSON.stringify(report, null, 2).split('\n').map(printable).join('\n')}\n`;
    case 'junit':
      return junit(report);
    default:
      throw new Error(`There is no report format ${JSON.stringify(format)}. Use text, json or junit.`);
  }
}

const LABELS = { passed: 'pass', failed: 'FAIL', skipped: 'skip' } as const;

/** One case as the text report shows it, for printing progress from `onResult`. */
export function formatResult(result: CaseResult): string {
  const heading = `${LABELS[result.status]}  ${result.name} [${result.rules.join(', ')}]`;
  return [heading, ...details(result).map((line) => `      ${line}`)].map(printable).join('\n');
}

function details(result: CaseResult): string[] {
  if (result.status === 'failed') return [`expected: ${result.expected}`, `seen:     ${result.seen}`];
  return result.status === 'skipped' ? [`reason: ${result.reason}`] : [];
}

function summary({ passed, failed, skipped, durationMs }: Report): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped in ${(durationMs / 1000).toFixed(1)} s`;
}

function junit(report: Report): string {
  const suite = xml(report.suite);
  const totals =
    `name="${suite}" tests="${report.results.length}" failures="${report.failed}" errors="0" ` +
    `skipped="${report.skipped}" time="${report.durationMs / 1000}"`;
  const cases = report.results.map((result) => {
    const name = xml(`${result.name} [${result.rules.join(', ')}]`);
    const attributes = `classname="${suite}" name="${name}" time="${result.durationMs / 1000}"`;
    return `    <testcase ${attributes}>${junitOutcome(result)}</testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function junitOutcome(result: CaseResult): string {
  if (result.status === 'passed') return '';
  if (result.status === 'skipped') return `<skipped message="${xml(result.reason)}"/>`;
  const message = xml(`${result.rules.join(', ')}: expected ${result.expected}`);
  return `<failure message="${message}">${details(result).map(xml).join('\n')}</failure>`;
}

/** Spells out what a terminal would obey or XML cannot hold. The escapes are valid in JSON too. */
function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFFFE\uFFFF]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function xml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
