import type { McpServer } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';

/** Every error that one server causes is made here, so that the core can try again without one that is optional. */
export function serverError(name: string, message: string): ProtocolError {
  return new ProtocolError('PROVIDER_ERROR', message, { details: { mcpServer: name } });
}

export interface ServerFault {
  status?: number | undefined;
  isTimeout?: boolean;
}

/** Nothing more is taken from what a harness said, since a server can word a secret in any way. */
export function faultIn(said = ''): ServerFault {
  const status = said.match(/\b(?:HTTP|status(?: code)?)\W{1,3}([3-5]\d\d)\b/i)?.[1];
  return { status: Number(status) || undefined, isTimeout: /timed? ?out/i.test(said) };
}

export function serverFailure(
  harness: string,
  name: string,
  server?: McpServer,
  { status, isTimeout }: ServerFault = {},
): ProtocolError {
  if (!server) {
    return serverError(
      name,
      `${harness} could not start or reach the MCP server ${name}, or could not list its tools. Check its command or address, and its credentials.`,
    );
  }
  const cause = status ? `: it answered with status ${status}` : isTimeout ? ' in time' : '';
  const [verb, fields] =
    server.type === 'stdio' ? ['start', 'command, args and env'] : ['connect to', 'url, type and headers'];
  return serverError(
    name,
    `${harness} could not ${verb} the MCP server "${name}"${cause}. Check its ${fields}.`,
  );
}
