/** @import { Call, Core, EndedCall } from './types.ts' */
import { denialOf, PERMISSION_OPTIONS, textContent } from '../shared/acp.mjs';
import { wrap } from '../shared/wrap.mjs';
import { activeSession } from './session.mjs';

/**
 * Gemini's own ACP messages have neither a tool's name nor its arguments, and leave out subagents. So every call that
 * Gemini does not refuse by itself is reported and asked about here, after any hook has changed it. A denial's reason
 * reaches the model.
 * @param {Core} core
 */
export function askAlways(core) {
  wrap(core, 'checkPolicy', async (check, ...given) => {
    const result = await check(...given);
    return result.decision === core.PolicyDecision.DENY ? result : { decision: core.PolicyDecision.ASK_USER };
  });

  // Otherwise a call is judged a second time, by code that takes each subagent for an unknown tool.
  core.BaseToolInvocation.prototype.getMessageBusDecision = async () => 'ask_user';

  core.resolveConfirmation = async (call, signal, { onWaitingForConfirmation }) => {
    const details = (await call.invocation.shouldConfirmExecute(signal, 'ask_user')) || {};
    const { type, filePath: path, originalContent: oldText, newContent: newText, questions } = details;
    const toolCall = {
      ...describe(core, call),
      ...(type === 'edit' && {
        locations: call.invocation.toolLocations(),
        content: [{ type: 'diff', path, oldText, newText }],
      }),
    };
    const session = activeSession();
    await session.sendUpdate({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' });
    // This stops a subagent's clock.
    onWaitingForConfirmation?.(true);
    const _meta = type === 'ask_user' ? { questions } : undefined;
    const answer = await session.connection
      .requestPermission({ sessionId: session.id, toolCall, options: PERMISSION_OPTIONS, _meta })
      .finally(() => onWaitingForConfirmation?.(false));
    const denial = denialOf(answer);
    if (denial) throw new Error(denial);
    const outcome = core.ToolConfirmationOutcome.ProceedOnce;
    await details.onConfirm?.(outcome, answer._meta);
    return { outcome, confirmedByUser: true };
  };

  wrap(core.ToolExecutor.prototype, 'execute', async (execute, ...given) => {
    const call = await execute(...given);
    await report(core, call);
    return call;
  });

  wrap(core.Scheduler.prototype, 'schedule', async (schedule, ...given) => {
    const calls = await schedule(...given);
    // This adds those that never ran. A second report of a call is passed over.
    for (const call of calls) await report(core, call);
    return calls;
  });
}

/**
 * @param {Core} core
 * @param {Call} call
 */
function describe(core, { request, tool, invocation }) {
  const { parentCallId } = request;
  const isMcp = tool instanceof core.DiscoveredMCPTool;
  const server = isMcp ? tool.serverName : invocation?.resource?.serverName;
  return {
    // Each subagent's model chooses its own ids.
    toolCallId: parentCallId ? `${parentCallId}/${request.callId}` : request.callId,
    parentCallId,
    name: server ? `mcp__${server}__${isMcp ? tool.serverToolName : request.name}` : request.name,
    title: invocation?.getDescription(),
    rawInput: invocation?.params ?? request.args,
  };
}

/**
 * @param {Core} core
 * @param {EndedCall} call
 */
function report(core, call) {
  const { error, responseParts = [], resultDisplay, data } = call.response;
  const output = responseParts[0]?.functionResponse?.response?.output;
  const isShown = call.request.name === core.SHELL_TOOL_NAME && typeof resultDisplay === 'string';
  const text = error?.message ?? (isShown ? resultDisplay : String(output ?? ''));
  const succeeded = call.status === core.CoreToolCallStatus.Success && !data?.isError && !data?.exitCode;
  return activeSession().sendUpdate({
    sessionUpdate: 'tool_call_update',
    ...describe(core, call),
    status: succeeded ? 'completed' : 'failed',
    content: [textContent(text)],
  });
}
