/** @import { Kimi } from './types.ts' */
import { notify } from '../shared/acp.mjs';
import { wrap } from '../shared/wrap.mjs';
import { idOf, parentCalls, watching } from './events.mjs';

const CALL_ANNOUNCERS = /** @type {const} */ ([
  'toolCallStartToSessionUpdate',
  'toolCallLazyCreateToSessionUpdate',
  'toolCallStartedUpgradeToSessionUpdate',
]);

/** @param {object} update */
function sendUpdate(update) {
  notify('session/update', { update });
}

/**
 * Kimi's ACP messages hold the calls of the main agent alone.
 * @param {Kimi} kimi
 */
export function reportSubagents(kimi) {
  /** @type {Map<string, string>} */
  const started = new Map();
  kimi.ToolCallStarted = watching(kimi.ToolCallStarted, (call) => {
    const toolCallId = idOf(kimi, call);
    started.set(call.toolCallId, toolCallId);
    if (call.agentId === 'main') return;
    const parentCallId = parentCalls.get(call.agentId);
    sendUpdate({
      sessionUpdate: 'tool_call',
      toolCallId,
      parentCallId,
      name: call.name,
      rawInput: call.args,
    });
  });
  wrap(kimi, 'emitAgentRunSpawned', (emit, caller, agentId, meta) => {
    parentCalls.set(agentId, started.get(meta.parentToolCallId));
    emit(caller, agentId, meta);
  });
  kimi.ToolResultEvent = watching(kimi.ToolResultEvent, (result) => {
    started.delete(result.toolCallId);
    if (result.agentId === 'main') return;
    sendUpdate({ ...kimi.toolResultToSessionUpdate('', result).update, toolCallId: idOf(kimi, result) });
  });
}

/**
 * Kimi's ACP messages leave out the names of tools, tokens, retries and every model error but a 401.
 * @param {Kimi} kimi
 */
export function reportTurns(kimi) {
  for (const announcer of CALL_ANNOUNCERS)
    wrap(kimi, announcer, (build, sessionId, event) => {
      const { update } = build(sessionId, event);
      return { sessionId, update: { ...update, name: event.name, content: undefined } };
    });
  kimi.toolCallDeltaToSessionUpdate = () => null;
  kimi.TurnStepCompleted = watching(kimi.TurnStepCompleted, (step) => notify('_kimi/step', step));
  kimi.TurnStepRetrying = watching(kimi.TurnStepRetrying, (retry) => notify('_kimi/retry', retry));
  kimi.AcpSession.prototype.emitLocalChunk = (title) => sendUpdate({ sessionUpdate: 'notice', title });
  wrap(kimi.AcpSession.prototype, 'onTurnEnded', (end, event) => {
    if (event.reason === 'failed') notify('_kimi/error', event.error);
    end(event);
  });
}
