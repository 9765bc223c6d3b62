import { randomUUID } from 'node:crypto';

export function userPrompt(content: string): object {
  // Without `client_composed`, `@path` in a prompt reads that file unasked and `/name` runs a command.
  return { type: 'user', client_composed: true, message: { role: 'user', content } };
}

export function controlRequest(subtype: 'initialize' | 'interrupt'): object {
  return { type: 'control_request', request_id: randomUUID(), request: { subtype } };
}

export function controlAnswer(requestId: string, response: object): object {
  return { type: 'control_response', response: { subtype: 'success', request_id: requestId, response } };
}

export function controlRefusal(requestId: string): object {
  const error = 'The host does not take this request.';
  return { type: 'control_response', response: { subtype: 'error', request_id: requestId, error } };
}
