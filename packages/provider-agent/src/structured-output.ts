import type { Turn } from '@harness-runtime/core';
import type { JsonObject } from '@harness-runtime/protocol';
import { type Agent, runTask, type Task, type TaskEnd } from './loop.ts';
import { withResponseSchema } from './model/language-model.ts';

const ASK_AGAIN = 'Give your result as JSON that fits the schema, and nothing else.';

/**
 * Asks for the schema in words, since an endpoint that enforces one may let the model call no tool. If the answer does
 * not fit, as is usual with a small model, it asks once more and has the endpoint enforce the schema.
 */
export async function runForSchema(
  agent: Agent,
  task: Task,
  schema: JsonObject,
  turn: Turn,
): Promise<TaskEnd> {
  const brief = `# Output\nYour last message must be only a JSON value that fits this JSON Schema, with no code fence:\n${JSON.stringify(schema)}`;
  const first = await runTask(agent, { ...task, brief });
  if (first.error || !first.memory || (await turn.fitsOutputSchema(first.text))) return first;
  const second = await runTask(
    { ...agent, model: withResponseSchema(agent.model, schema) },
    {
      ...task,
      brief,
      memory: { ...first.memory, messages: [...first.memory.messages, { role: 'user', content: ASK_AGAIN }] },
    },
  );
  // If the endpoint takes no schema, the core says what is wrong with the first answer.
  return second.memory ? second : first;
}
