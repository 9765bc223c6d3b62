import type { ModelApi } from '@harness-runtime/core';
import type { Execution, ExecutionEvent, ToolCall, Usage } from '@harness-runtime/protocol';
import type { Attributes } from '@opentelemetry/api';
import type { ModelCall } from '../gateway/model-call.ts';

// The `gen_ai` names are those of the OpenTelemetry GenAI conventions. None holds a prompt, an argument or an output.

export interface SpanDescription {
  name: string;
  attributes: Attributes;
}

const VENDORS: Record<ModelApi, string> = {
  anthropic: 'anthropic',
  openai: 'openai',
  'openai-chat': 'openai',
  gemini: 'gcp.gemini',
};

/** For a name that an agent chose. */
const short = (name: string): string => name.slice(0, 128);

export function describeExecution(tenant: string, execution: Execution): SpanDescription {
  const { id, providerId, conversationId, effectiveConfig } = execution;
  return {
    name: `invoke_agent ${providerId}`,
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': providerId,
      'gen_ai.agent.name': providerId,
      'gen_ai.conversation.id': conversationId,
      'gen_ai.request.model': effectiveConfig.model,
      'harness.tenant': tenant,
      'harness.execution.id': id,
      'harness.execution.mode': effectiveConfig.mode,
      'harness.execution.effort': effectiveConfig.effort,
    },
  };
}

export function describeTool({ name, callId, kind }: ToolCall): SpanDescription {
  return {
    name: `execute_tool ${short(name)}`,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': short(name),
      'gen_ai.tool.call.id': short(callId),
      'harness.tool.kind': kind,
    },
  };
}

export function describeCommand({
  type,
  data,
}: ExecutionEvent<'setup.started' | 'check.started'>): SpanDescription {
  return type === 'setup.started'
    ? { name: 'setup', attributes: { 'harness.setup.step': data.step } }
    : { name: 'check', attributes: { 'harness.check.attempt': data.attempt } };
}

export function describeModelCall(call: ModelCall): SpanDescription {
  const operation = call.api === 'gemini' ? 'generate_content' : 'chat';
  const url = URL.parse(call.baseUrl);
  return {
    name: `${operation} ${short(call.model)}`,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.provider.name': VENDORS[call.api],
      'gen_ai.request.model': short(call.model),
      'gen_ai.conversation.id': call.conversationId,
      ...usageAttributes(call.usage),
      ...(url && {
        'server.address': url.hostname,
        'server.port': Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
      }),
      'http.response.status_code': call.status,
      'harness.tenant': call.tenant,
      'harness.execution.id': call.executionId,
      'harness.endpoint.id': call.endpointId,
      'harness.usage.estimated': call.estimated,
    },
  };
}

export function usageAttributes(usage: Usage | undefined): Attributes {
  return {
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'harness.usage.cost_usd': usage?.costUsd,
  };
}
