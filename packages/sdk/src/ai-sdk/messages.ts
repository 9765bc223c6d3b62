import type { ActionResponse, Input } from '@harness-runtime/protocol';
import { z } from 'zod';
import { type InputPart, inputOf, refuse } from '../adapters/turns.ts';

export const MessageSchema = z.object({
  id: z.string().min(1),
  role: z.string(),
  metadata: z.unknown().optional(),
  parts: z.array(
    z.object({
      type: z.string(),
      text: z.string().optional(),
      url: z.string().optional(),
      mediaType: z.string().optional(),
      filename: z.string().optional(),
      toolCallId: z.string().optional(),
      state: z.string().optional(),
      output: z.unknown().optional(),
      approval: z
        .object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() })
        .optional(),
    }),
  ),
});
type Message = z.infer<typeof MessageSchema>;

const PauseSchema = z.object({
  harness: z.object({
    executionId: z.string(),
    cursor: z.int(),
    pendingActionIds: z.array(z.string()).min(1),
  }),
});

/** Where the stream of this message ended, if it ended to wait for answers. */
export function pauseOf({
  metadata,
}: {
  metadata?: unknown;
}): z.infer<typeof PauseSchema>['harness'] | undefined {
  return PauseSchema.safeParse(metadata).data?.harness;
}

/** An approval has the action's id, and so has the tool call that stands for questions. */
export function answerIn({ parts }: Message, actionId: string): ActionResponse | undefined {
  for (const { approval, toolCallId, state, output } of parts) {
    if (approval?.id === actionId && approval.approved !== undefined)
      return { approved: approval.approved, reason: approval.reason };
    if (toolCallId !== actionId) continue;
    // The runtime checks an answer against its questions.
    if (state === 'output-available') return { value: output as ActionResponse['value'] };
    if (state === 'output-error') return { approved: false };
  }
  return undefined;
}

/**
 * For a chat's `sendAutomaticallyWhen`: true once the user has answered every approval and question that the last
 * message waits for. The AI SDK's own helpers also wait for each running call, such as a subagent that asks.
 */
export function hasAllAnswers({ messages }: { messages: readonly unknown[] }): boolean {
  const message = MessageSchema.safeParse(messages.at(-1)).data;
  return (message && pauseOf(message)?.pendingActionIds.every((id) => answerIn(message, id))) ?? false;
}

export function inputOfMessage({ parts }: Message): Input {
  return inputOf(
    parts.flatMap(({ type, text = '', url = '', mediaType, filename }, at): InputPart[] => {
      if (type === 'text') return [{ type, text }];
      if (type !== 'file') return [];
      const [prefix] =
        /^data:[^,]*;base64,/.exec(url) ?? refuse('Send each file inline, as a base64 data URL.');
      const name = filename || `attachment-${at + 1}`;
      return [{ type, name, mediaType: mediaType || undefined, data: url.slice(prefix.length) }];
    }),
  );
}
