/** @import { Opaque } from '../shared/types.ts' */
/** @import { QwenPatch } from './types.ts' */
import { channel } from 'node:diagnostics_channel';
import { wrap } from '../shared/wrap.mjs';

const spawns = channel('child_process');

/**
 * Qwen stops reading a command's output when it exits, which on a busy machine comes before the output does.
 * @type {QwenPatch}
 */
export const WHOLE_OUTPUT = {
  marker: 'static childProcessFallback(',
  isOptional: true,
  apply: (qwen) =>
    wrap(qwen.ShellExecutionService, 'childProcessFallback', (run, ...given) => {
      spawns.subscribe(exitAfterOutput);
      try {
        return run(...given);
      } finally {
        spawns.unsubscribe(exitAfterOutput);
      }
    }),
};

/** @param {unknown} spawned */
function exitAfterOutput(spawned) {
  const child = /** @type {{ process: { emit: Opaque<boolean> } }} */ (spawned).process;
  /** @type {(() => void) | undefined} */
  let release;
  wrap(child, 'emit', (emit, name, ...given) => {
    if (name === 'close') release?.();
    if (name !== 'exit') return emit(name, ...given);
    release = () => {
      release = undefined;
      emit(name, ...given);
    };
    // A process in the background can keep the pipes open. They are read once more between a timer and an immediate.
    setTimeout(() => setImmediate(() => release?.()), 250);
    return true;
  });
}
