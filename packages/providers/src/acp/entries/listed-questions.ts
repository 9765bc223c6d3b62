import { z } from 'zod';
import type { Questions } from '../dialect.ts';

const Listed = z.array(
  z.object({
    question: z.string(),
    options: z.array(z.object({ label: z.string(), description: z.string().optional() })).optional(),
    multiSelect: z.boolean().optional(),
  }),
);

/** Reads the questions of a tool like Qwen's and Kimi's. `reply` gets one text for each, by its place in the list. */
export function listedQuestions(
  given: unknown,
  reply: (answers: Record<string, string> | undefined) => object,
): Questions {
  return {
    questions: Listed.parse(given).map(({ question, ...rest }, index) => ({
      id: String(index),
      text: question,
      ...rest,
    })),
    reply: (answers) =>
      reply(answers && Object.fromEntries(Object.entries(answers).map(([id, all]) => [id, all.join(', ')]))),
  };
}
