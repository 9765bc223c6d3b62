import { type Json, ProtocolError } from '@harness-runtime/protocol';
import {
  asSchema,
  type FinishReason,
  isStepCount,
  type ModelMessage,
  streamText,
  type ToolSet,
  tool,
} from 'ai';
import { asSent } from './context/as-sent.ts';
import type { SystemPrompt } from './context/system-prompt.ts';
import { estimateTokens, type Fitted, fitWindow } from './context/window.ts';
import type { AgentModel } from './model/language-model.ts';
import { OpenStep } from './open-step.ts';
import type { Reporter } from './reporter.ts';
import { subagentTool } from './tools/dialogue-tools.ts';
import { refuseCall, runCall } from './tools/run-call.ts';
import type { Tools } from './tools/tool.ts';

const MAX_MODEL_CALLS = 500;
const MAX_SUBAGENT_DEPTH = 2;
const SUBAGENT_ROLE =
  'You are a subagent. Your last message is all that the agent which started you will see.';

/** What an agent passes on to its subagents. */
export interface Agent {
  model: AgentModel;
  system: SystemPrompt;
  tools: Tools;
  contextWindow: number;
  maxOutputLength: number;
}

export interface Task {
  /** The last is the prompt. */
  messages: readonly ModelMessage[];
  reporter: Reporter;
  /** Ends the system prompt, for this agent alone. */
  brief: string | undefined;
  depth: number;
}

export interface TaskEnd {
  /** The history from here on, however the task ended. Absent if the model was never called. */
  messages: ModelMessage[] | undefined;
  text: string;
  error: unknown;
}

/** Runs the SDK's loop until the model stops calling tools. */
export async function runTask(agent: Agent, task: Task): Promise<TaskEnd> {
  const { reporter } = task;
  const { signal } = reporter.turn;
  const tools =
    task.depth < MAX_SUBAGENT_DEPTH ? { ...agent.tools, ...subagentOf(agent, task) } : agent.tools;
  const instructions = [agent.system.text, task.brief].filter(Boolean).join('\n\n');
  const fixedTokens = estimateTokens([instructions, await definitionsOf(tools)]);
  let sent: Fitted | undefined;
  let step = new OpenStep();
  let error: unknown;

  const toolSet: ToolSet = {};
  for (const [name, own] of Object.entries(tools)) {
    toolSet[name] = tool({
      description: own.description,
      inputSchema: own.inputSchema,
      execute: (input, { toolCallId }) =>
        step.track(
          { toolCallId, toolName: name, input },
          runCall({ name, tool: own, input }, reporter, agent.maxOutputLength),
        ),
      toModelOutput: ({ output }) => output,
    });
  }

  const result = streamText({
    model: agent.model.reportingTo(reporter, (text) => {
      step.text += text;
    }),
    instructions,
    messages: [...task.messages],
    tools: toolSet,
    // In the model's order, so that two edits of one file do not race.
    toolCallConcurrency: 1,
    stopWhen: isStepCount(MAX_MODEL_CALLS),
    abortSignal: signal,
    maxRetries: 0,
    telemetry: { isEnabled: false },
    // The agent can write to its history, and a URL there must not make the server fetch it.
    experimental_download: async (urls) => urls.map(() => null),
    onWarning: () => {},
    onError(event) {
      error ??= event.error;
    },
    async prepareStep({ responseMessages }) {
      if (error) throw error;
      const fitted = fitWindow([...task.messages, ...responseMessages], fixedTokens, agent.contextWindow);
      if (fitted.dropped !== sent?.dropped) await reportContext(agent, reporter, tools, fitted, sent);
      [sent, step] = [fitted, new OpenStep()];
      return { messages: asSent(fitted.messages) };
    },
    async onStepEnd({ toolCalls }) {
      for (const call of toolCalls) {
        if (!call.invalid) continue;
        const kind = Object.hasOwn(tools, call.toolName) ? tools[call.toolName]?.kind : undefined;
        const described = {
          name: call.toolName || 'unnamed',
          kind: kind ?? 'other',
          input: call.input as Json,
        };
        await refuseCall(described, call.error, reporter);
      }
    },
  });

  try {
    await result.consumeStream({
      onError(cause) {
        error ??= cause;
      },
    });
    signal.throwIfAborted();
    if (error) throw error;
    const { finishReason, toolCalls } = await result.finalStep;
    assertFinished(finishReason, toolCalls.length > 0);
  } catch (cause) {
    error = signal.aborted || cause instanceof ProtocolError ? cause : agent.model.errorOf(cause);
  }
  return { messages: sent && [...sent.messages, ...step.messages()], text: step.text, error };
}

function subagentOf(agent: Agent, { reporter, depth }: Task): Tools {
  const subagent = subagentTool(async (prompt, callId) => {
    const { text, error } = await runTask(agent, {
      messages: [{ role: 'user', content: prompt }],
      reporter: reporter.forSubagent(callId),
      brief: SUBAGENT_ROLE,
      depth: depth + 1,
    });
    if (error) throw error;
    return text;
  });
  return { subagent };
}

function definitionsOf(tools: Tools): Promise<unknown[]> {
  return Promise.all(
    Object.entries(tools).map(async ([name, { description, inputSchema }]) => [
      name,
      description,
      await asSchema(inputSchema).jsonSchema,
    ]),
  );
}

async function reportContext(
  { model, system, contextWindow }: Agent,
  reporter: Reporter,
  tools: Tools,
  { messages, dropped, tokens }: Fitted,
  earlier: Fitted | undefined,
): Promise<void> {
  const { turn, parentCallId } = reporter;
  const payload = {
    model: model.id,
    contextWindow,
    estimatedTokens: tokens,
    ...system.sources,
    tools: Object.keys(tools),
    messages: { sent: messages.length, dropped },
    ...(parentCallId && { parentCallId }),
  };
  await turn.emit({ type: 'provider.event', data: { name: 'agent.context', payload } });
  if (dropped > 0 && !earlier?.dropped)
    await reporter.notice(
      'CONTEXT_COMPACTED',
      `The oldest messages were left out, to fit ${contextWindow} tokens.`,
    );
}

function assertFinished(reason: FinishReason, hasCalls: boolean): void {
  if (reason === 'length') {
    const message =
      "The model's reply was cut off at its length limit. Ask for less at a time, or raise that limit on the endpoint.";
    throw new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit: 'modelOutput' } });
  }
  if (hasCalls && (reason === 'tool-calls' || reason === 'stop')) {
    const message = `The model was called ${MAX_MODEL_CALLS} times in one turn. Send another message to go on.`;
    throw new ProtocolError('LIMIT_EXCEEDED', message, { details: { limit: 'modelCalls' } });
  }
  if (hasCalls || reason === 'content-filter' || reason === 'error')
    throw new ProtocolError(
      'PROVIDER_ERROR',
      `The model did not finish its reply (${reason}). Try other words.`,
    );
}
