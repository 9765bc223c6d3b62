import { once } from 'node:events';
import type { Turn } from '@harness-runtime/core';

/** Whether the log has the end of the turn's first call when the server stops. The call has run in either case. */
export type CutPoint = 'in a call' | 'after a call';

/** Runs a turn of which the server hears nothing past a point, as if it had died there. It lasts until it is stopped. */
export async function cutTurn(
  turn: Turn,
  point: CutPoint,
  onCut: () => void,
  run: (turn: Turn) => unknown,
): Promise<void> {
  let isCut = false;
  await run({
    ...turn,
    async emit(event) {
      if (isCut) return;
      if (event.type !== 'tool.completed') return turn.emit(event);
      isCut = true;
      if (point === 'after a call') await turn.emit(event);
      onCut();
    },
  });
  if (isCut && !turn.signal.aborted) await once(turn.signal, 'abort');
}
