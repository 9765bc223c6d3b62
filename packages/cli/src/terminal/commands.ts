import type { EventData, Execution } from '@harness-runtime/protocol';
import { exactName, indent, printable, style } from './text.ts';

/** What a command wrote stands in from the edge, so that it cannot pass for a verdict or a question. */
export const OUTPUT_MARGIN = '    ';
const CHECK_LINES = 40;

export function commandLine(label: string, command: string): string {
  return style('cyan', `> ${label}: ${indent(printable(command.trim()), '  | ').slice('  | '.length)}`);
}

export function setupOutcome({ exitCode }: EventData<'setup.completed'>): string {
  return exitCode === 0 ? '' : style('red', `  ${endingOf(exitCode)}`);
}

export function checkOutcome({ passed, exitCode, output }: EventData<'check.completed'>): string {
  if (passed) return style('green', '  passed');
  const lines = printable(output).trimEnd().split('\n');
  const shown = lines.slice(-CHECK_LINES);
  if (lines.length > shown.length) shown.unshift(`(${lines.length - shown.length} earlier lines)`);
  const text = output.trim() && `${style('dim', indent(shown.join('\n'), OUTPUT_MARGIN))}\n`;
  return text + style('red', `  ${endingOf(exitCode)}`);
}

/** What to do next after a failed check or setup. */
export function nextStep({ error, conversationId, effectiveConfig }: Execution, onServer: boolean): string {
  const send = `harness send ${exactName(conversationId)}`;
  if (error?.code === 'SETUP_FAILED') {
    return onServer
      ? `Mend the environment (\`harness environments\`), and give the task again with \`${send}\`. Setup then runs again.`
      : 'No model was called. Mend the command in the file of --env, and run the task again.';
  }
  if (error?.code !== 'CHECK_FAILED') return '';
  const isOnce = (effectiveConfig.check?.maxAttempts ?? 1) === 1;
  const more = isOnce
    ? '--max-attempts 3, which gives each failure back to the agent'
    : 'more --max-attempts';
  return `To go on from the changes, use \`${onServer ? send : 'harness run'}\` with --check and ${more}.`;
}

function endingOf(exitCode: number | null): string {
  return exitCode === null ? 'stopped' : `failed with exit code ${exitCode}`;
}
