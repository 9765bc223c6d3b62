import type { EventData, Execution } from '@harness-runtime/protocol';
import { exactName, indent, printable, style } from './text.ts';

/** What a command wrote stands in from the edge, so that it cannot pass for a verdict or a question. */
export const OUTPUT_MARGIN = '    ';
const CHECK_LINES = 40;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
const COLOUR_CODES = /\x1b\[[0-9;]*m/g;

/** Test runners and installers write colours and redraw lines even with no terminal. Spelled out, those bury the words. */
export function readable(output: string): string {
  return output.replace(COLOUR_CODES, '').replace(/\r+\n?/g, '\n');
}

export function commandLine(label: string, command: string): string {
  return style('cyan', `> ${label}: ${indent(printable(command.trim()), '  | ').slice('  | '.length)}`);
}

export function setupOutcome({ exitCode }: EventData<'setup.completed'>): string {
  return exitCode === 0 ? '' : style('red', `  ${endingOf(exitCode)}`);
}

export function checkOutcome({ passed, exitCode, output }: EventData<'check.completed'>): string {
  if (passed) return style('green', '  passed');
  const lines = printable(readable(output)).trimEnd().split('\n');
  const shown = lines.slice(-CHECK_LINES);
  if (lines.length > shown.length) shown.unshift(`(${lines.length - shown.length} earlier lines)`);
  const text = output.trim() && `${style('dim', indent(shown.join('\n'), OUTPUT_MARGIN))}\n`;
  return text + style('red', `  ${endingOf(exitCode)}`);
}

/** Says why a check or setup failed the execution, and what to do next. Gives nothing for another ending. */
export function commandFailure(
  execution: Execution,
  { onServer, hasTranscript }: { onServer: boolean; hasTranscript: boolean },
): string | undefined {
  const { code, message = '', details = {} } = execution.error ?? {};
  if (code !== 'SETUP_FAILED' && code !== 'CHECK_FAILED') return undefined;
  const isSetup = code === 'SETUP_FAILED';
  // The message ends with the command's output, which a transcript has just shown.
  const wasShown = hasTranscript && details.exitCode !== undefined && details.limit === undefined;
  const cause = wasShown ? `${isSetup ? 'Setup' : 'The check'} failed.` : message;
  const remedy = (isSetup ? afterSetup : afterCheck)(execution, onServer);
  return `${cause.replaceAll('\n', `\n${OUTPUT_MARGIN}`)} (${code})\n${remedy}`;
}

function afterSetup(
  { conversationId, effectiveConfig: { environmentId } }: Execution,
  onServer: boolean,
): string {
  if (!onServer) return 'No model was called. Mend the file of --env, and run the task again.';
  const save = `harness environments save ${exactName(environmentId ?? '<id>')} <file>`;
  return `No model was called. Mend the environment with \`${save}\`, and give the task again with \`harness send ${exactName(conversationId)}\`.`;
}

function afterCheck({ conversationId, effectiveConfig: { check } }: Execution, onServer: boolean): string {
  const command = onServer ? `harness send ${exactName(conversationId)}` : 'harness run';
  const more =
    (check?.maxAttempts ?? 1) > 1
      ? 'more --max-attempts'
      : '--max-attempts 3, which gives each failure back to the agent';
  return `The changes are kept. To go on from them, use \`${command}\` with --check and ${more}.`;
}

function endingOf(exitCode: number | null): string {
  return exitCode === null ? 'stopped' : `failed with exit code ${exitCode}`;
}
