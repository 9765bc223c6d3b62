import { style } from './text.ts';

const FRAMES = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];
const FRAME_MS = 100;
/** A shorter wait would only flicker. */
const QUIET_MS = 400;
const CLEAR_LINE = '\r\u001b[K';

/**
 * Shows that work goes on, on the current line, which must be empty. Nothing else may be written until the returned
 * function has stopped it. It draws nothing where output is piped, since the program at the other end has the screen.
 */
export function spin(label: string): () => void {
  if (!canSpin()) return () => {};
  const { stderr } = process;
  const start = Date.now();
  let drawn = 0;
  const timer = setInterval(() => {
    const waited = Date.now() - start;
    if (waited < QUIET_MS) return;
    const seconds = waited < 2000 ? '' : ` ${Math.floor(waited / 1000)} s`;
    // A line that wraps could not be cleared.
    const line = `${FRAMES[drawn++ % FRAMES.length]} ${label}${seconds}`.slice(0, (stderr.columns || 80) - 1);
    stderr.write(CLEAR_LINE + style('dim', line));
  }, FRAME_MS).unref();
  return () => {
    clearInterval(timer);
    if (drawn > 0) stderr.write(CLEAR_LINE);
    drawn = 0;
  };
}

export function canSpin(): boolean {
  const { stdout, stderr, env } = process;
  return Boolean(stdout.isTTY && stderr.isTTY) && env.TERM !== 'dumb';
}

export function spinning<Result>(label: string, work: Promise<Result>): Promise<Result> {
  return work.finally(spin(label));
}
