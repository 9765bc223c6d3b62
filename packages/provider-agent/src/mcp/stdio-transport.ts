import type { JSONRPCMessage, MCPTransport } from '@ai-sdk/mcp';
import type { Command, HostProcess, SessionHost } from '@harness-runtime/core';
import { readJsonLines } from '@harness-runtime/host';
import { z } from 'zod';

/** The client checks the rest of each message. */
const Envelope = z.looseObject({ jsonrpc: z.literal('2.0') });

/** Starts the server through the host, which the library's own transport would go around. */
export function stdioTransport(host: SessionHost, command: Command, onEnd: () => void): MCPTransport {
  let child: HostProcess | undefined;

  async function listen({ stdout }: HostProcess): Promise<void> {
    for await (const lines of readJsonLines(stdout)) {
      for (const line of lines) {
        // Servers print banners and logs among their messages.
        const message = Envelope.safeParse('value' in line && line.value).data;
        if (message) transport.onmessage?.(message as JSONRPCMessage);
      }
    }
  }

  const transport: MCPTransport = {
    async start() {
      child = await host.spawn(command);
      void listen(child)
        .catch(() => child?.kill())
        .then(() => {
          onEnd();
          transport.onclose?.();
        });
    },
    send: async (message) => child?.write(`${JSON.stringify(message)}\n`),
    close: async () => child?.kill(),
  };
  return transport;
}
