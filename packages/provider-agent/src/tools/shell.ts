import { z } from 'zod';
import { type AgentTool, defineTool, type ToolContext } from './tool.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 3_600_000;

export function shellTool({ worker, maxOutputLength: maxLength }: ToolContext): AgentTool {
  return defineTool({
    kind: 'execute',
    description: `Runs a command in a new shell in the working directory, with no input. It is stopped after timeout milliseconds (${DEFAULT_TIMEOUT_MS} if absent).`,
    inputSchema: z.object({
      command: z.string().min(1),
      timeout: z.int().min(1).max(MAX_TIMEOUT_MS).optional(),
    }),
    prepare: (input) => ({
      input,
      async run({ turn, signal, callId, parentCallId }) {
        const { command, timeout: timeoutMs = DEFAULT_TIMEOUT_MS } = input;
        const { output, failure } = await worker.request(
          'run',
          { names: ['bash', 'sh'], args: ['-c', '--', command], timeoutMs, maxLength },
          {
            signal,
            onProgress: (text) =>
              turn.emit({ type: 'tool.output.delta', data: { callId, text: String(text), parentCallId } }),
          },
        );
        return failure ? { output: `${output}\n[${failure}]`.trimStart(), failed: true } : { output };
      },
    }),
  });
}
