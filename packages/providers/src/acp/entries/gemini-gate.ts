/**
 * Joins Gemini's core module, where the calls of the agent and of its subagents pass one scheduler. Gemini's own ACP
 * messages have neither a tool's name nor its arguments, and leave out subagents. So every call that Gemini does not
 * refuse by itself is reported and asked about here, after any hook has changed it. A denial's reason reaches the model.
 */
export const GATE_SOURCE = `
const link = (globalThis[Symbol.for('harness-runtime')] ??= {});
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const update = (sessionUpdate, call) => link.session.sendUpdate({ sessionUpdate, ...call });

function describe({ request, tool, invocation }) {
  const { parentCallId } = request;
  const isMcp = tool instanceof DiscoveredMCPTool;
  const server = isMcp ? tool.serverName : invocation?.resource?.serverName;
  return {
    // Each subagent's model chooses its own ids.
    toolCallId: parentCallId ? parentCallId + '/' + request.callId : request.callId,
    parentCallId,
    name: server ? 'mcp__' + server + '__' + (isMcp ? tool.serverToolName : request.name) : request.name,
    title: invocation?.getDescription(),
    rawInput: invocation?.params ?? request.args,
  };
}

function report(call) {
  const { error, responseParts = [], resultDisplay, data } = call.response;
  const output = responseParts[0]?.functionResponse?.response?.output;
  const isShown = call.request.name === SHELL_TOOL_NAME && typeof resultDisplay === 'string';
  const text = error?.message ?? (isShown ? resultDisplay : String(output ?? ''));
  const succeeded = call.status === CoreToolCallStatus.Success && !data?.isError && !data?.exitCode;
  return update('tool_call_update', {
    ...describe(call),
    status: succeeded ? 'completed' : 'failed',
    content: [{ type: 'content', content: { type: 'text', text } }],
  });
}

checkPolicy = wrap(checkPolicy, async (check, ...given) => {
  const result = await check(...given);
  return result.decision === PolicyDecision.DENY ? result : { decision: PolicyDecision.ASK_USER };
});

// Otherwise a call is judged a second time, by code that takes each subagent for an unknown tool.
BaseToolInvocation.prototype.getMessageBusDecision = async () => 'ask_user';

resolveConfirmation = async (call, signal, { onWaitingForConfirmation }) => {
  const details = await call.invocation.shouldConfirmExecute(signal, 'ask_user');
  const { type, filePath: path, originalContent, newContent: newText, questions } = details || {};
  const toolCall = describe(call);
  if (type === 'edit') {
    toolCall.locations = call.invocation.toolLocations();
    toolCall.content = [{ type: 'diff', path, oldText: originalContent, newText }];
  }
  await update('tool_call', { ...toolCall, status: 'pending' });
  // This stops a subagent's clock.
  onWaitingForConfirmation?.(true);
  const { id: sessionId, connection } = link.session;
  const _meta = type === 'ask_user' ? { questions } : undefined;
  const answer = await connection
    .requestPermission({ sessionId, toolCall, options, _meta })
    .finally(() => onWaitingForConfirmation?.(false));
  if (answer.outcome.optionId !== 'allow_once') throw new Error(answer._meta?.reason ?? 'The call was not approved.');
  const outcome = ToolConfirmationOutcome.ProceedOnce;
  if (details) await details.onConfirm?.(outcome, answer._meta);
  return { outcome, confirmedByUser: true };
};

ToolExecutor.prototype.execute = wrap(ToolExecutor.prototype.execute, async (execute, ...given) => {
  const call = await execute(...given);
  await report(call);
  return call;
});

Scheduler.prototype.schedule = wrap(Scheduler.prototype.schedule, async (schedule, ...given) => {
  const calls = await schedule(...given);
  // This adds those that never ran. A second report of a call is passed over.
  for (const call of calls) await report(call);
  return calls;
});
`;
