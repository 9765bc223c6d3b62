/** @import { Client, Event, ToolPart } from './types.ts' */
import { notify, textContent } from '../shared/acp.mjs';
import { idsOf, requests, state } from './session.mjs';

const STATUSES = { pending: 'pending', running: 'in_progress', completed: 'completed', error: 'failed' };

/**
 * OpenCode's ACP messages leave out subagents, questions, retries, HTTP statuses, plans and most tokens.
 * @param {Event} event
 * @param {Client} client
 */
export async function onEvent({ type, properties }, client) {
  const { id, sessionID, part, info, status, error, todos, questions } = properties;
  const isMain = sessionID === state.mainSession;
  /** @type {(url: string, body: object) => Promise<unknown>} */
  const post = (url, body) =>
    client._client.post({ url, body, headers: { 'Content-Type': 'application/json' } });

  if (type === 'message.part.updated' && part.type === 'step-finish') notify('_opencode/tokens', part.tokens);
  else if (type === 'message.part.updated' && part.type === 'tool') onToolPart(part);
  else if (type === 'message.updated' && info.summary === true)
    notify('_opencode/summary', { messageId: info.id });
  else if (type === 'session.compacted' && isMain) notify('_opencode/compacted');
  else if (type === 'session.status' && status.type === 'retry')
    notify('_opencode/retry', { status: state.failedStatus, message: status.message });
  else if (type === 'session.error' && isMain && error?.name === 'APIError')
    notify('_opencode/error', {
      status: state.failedStatus ?? error.data.statusCode,
      message: error.data.message,
    });
  else if (type === 'todo.updated' && isMain)
    notify('_opencode/plan', { entries: todos.filter((todo) => todo.status !== 'cancelled') });
  else if (type === 'question.asked') {
    const answer = await requests.ask('_opencode/ask', { questions });
    await post(`/question/${id}/reply`, { answers: answer?.answers ?? [] });
  } else if (type === 'permission.asked' && !isMain) {
    // The call has been approved by now, and OpenCode would pass a subagent's request to nobody.
    await post(`/permission/${id}/reply`, { reply: 'once' });
  }
}

/** @param {ToolPart} part */
function onToolPart({ sessionID, callID, tool, state: { status, input, output, error, metadata } }) {
  const ids = idsOf(sessionID, callID);
  if (tool === 'task' && metadata?.sessionId) state.parents.set(metadata.sessionId, ids.toolCallId);
  if (sessionID === state.mainSession || status === 'pending') return;
  const update = {
    sessionUpdate: 'tool_call_update',
    ...ids,
    name: tool,
    status: STATUSES[status],
    rawInput: input,
    rawOutput: { metadata: { exit: metadata?.exit } },
    content: [textContent(output ?? error ?? metadata?.output ?? '')],
  };
  notify('session/update', { sessionId: state.mainSession, update });
}
