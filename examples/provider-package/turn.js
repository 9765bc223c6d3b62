import { fileURLToPath } from 'node:url';
import { readJsonLines } from '@harness-runtime/host';
import { ProtocolError } from '@harness-runtime/protocol';

const PROGRAM = fileURLToPath(new URL('harness/main.js', import.meta.url));

export async function runTurn(host, turn, task) {
  const child = await host.spawn({ command: process.execPath, args: [PROGRAM] });
  const send = (message) => child.write(`${JSON.stringify(message)}\n`);
  const stop = () => child.kill();
  turn.signal.addEventListener('abort', stop);
  try {
    turn.signal.throwIfAborted();
    send({ ...task, prompt: turn.prompt });
    for await (const lines of readJsonLines(child.stdout)) {
      for (const line of lines) {
        if (line.value?.type === 'done') return;
        await translate(line, turn, send);
      }
    }
    const { stderrTail } = await child.exited;
    throw new ProtocolError('PROVIDER_ERROR', `Tiny exited in the middle of a turn: ${stderrTail}`);
  } finally {
    turn.signal.removeEventListener('abort', stop);
    await stop();
  }
}

async function translate(line, turn, send) {
  const { type, id, text, command, status } = line.value ?? {};
  switch (type) {
    case 'text':
      return turn.emit({ type: 'output.text.done', data: { messageId: id, text } });
    case 'call': {
      const call = { callId: id, name: 'bash', kind: 'execute', input: { command } };
      await turn.emit({ type: 'tool.started', data: call });
      const approval = await turn.requestApproval(call);
      return turn.signal.aborted ? undefined : send(approval);
    }
    case 'result':
      return turn.emit({ type: 'tool.completed', data: { callId: id, status, output: text } });
    case 'error':
      throw new ProtocolError(codeOf(status), `Tiny failed: ${text}`);
    default: {
      const message = `Skipped a line: ${JSON.stringify(line).slice(0, 200)}`;
      return turn.emit({ type: 'notice', data: { code: 'OUTPUT_SKIPPED', message } });
    }
  }
}

function codeOf(status) {
  if (status === 401) return 'MODEL_AUTH';
  if (status === 429) return 'MODEL_RATE_LIMITED';
  return status >= 500 ? 'MODEL_UNAVAILABLE' : 'PROVIDER_ERROR';
}
