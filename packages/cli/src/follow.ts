import { applyEvent, type Execution, ProtocolError } from '@harness-runtime/protocol';
import type { Client } from '@harness-runtime/sdk';
import { EXIT, interruptionOrClosedOutput } from './exit.ts';
import type { Prompt } from './terminal/dialogue.ts';
import { exactName } from './terminal/text.ts';
import { Viewer } from './terminal/viewer.ts';

/**
 * Shows a server's execution from its first event to its end. Unlike the SDK's `run`, it does not own the work:
 * leaving, failing and having nobody to ask all let the execution go on.
 */
export async function follow(
  client: Client,
  known: Execution,
  options: ConstructorParameters<typeof Viewer>[0],
  leaving = interruptionOrClosedOutput(),
): Promise<void> {
  const { id } = known;
  const viewer = new Viewer(options);
  const broken = new AbortController();
  const asking = new Map<string, AbortController>();

  async function ask(action: Prompt): Promise<void> {
    const needed = new AbortController();
    asking.set(action.id, needed);
    try {
      const response = await viewer.dialogue.respond(action, needed.signal);
      if (response && !needed.signal.aborted) await client.respondToAction(id, action.id, response);
    } catch (error) {
      if (!(error instanceof ProtocolError && error.code === 'ACTION_ALREADY_RESOLVED')) broken.abort(error);
    }
  }

  function stopAsking(): void {
    for (const needed of asking.values()) needed.abort('It still waits for an answer.');
  }
  // At once, since the loop may be waiting behind an open question.
  leaving.addEventListener('abort', stopAsking);

  let execution: Execution | undefined;
  try {
    for await (const event of client.streamEvents(id, {
      signal: AbortSignal.any([leaving, broken.signal]),
    })) {
      const { type, data, sequence } = event;
      execution = applyEvent(execution, event);
      if (type === 'action.responded') asking.get(data.actionId)?.abort('It was answered elsewhere.');
      if (type === 'action.withdrawn') asking.get(data.actionId)?.abort();
      await viewer.show(event);
      if (type !== 'action.required' || data.kind === 'tool') continue;
      if (sequence > known.lastSequence || known.pendingActions.some((open) => open.id === data.id))
        void ask(data);
    }
  } catch (error) {
    if (!leaving.aborted) throw error;
    execution = undefined;
  } finally {
    stopAsking();
    await viewer.finish();
  }
  if (execution) return viewer.conclude(execution, { onServer: true });
  console.error(`Detached. The work goes on: harness attach ${exactName(id)}`);
  process.exitCode = EXIT.detached;
}
