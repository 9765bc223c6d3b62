import { z } from 'zod';

/** What an endpoint says of one of its models. What it does not say is absent. */
export interface ListedModel {
  id: string;
  name?: string | undefined;
  contextWindow?: number | undefined;
  /** The window is the one that a local server was started with, and not the most that a seller offers. */
  isWindowLocal?: boolean | undefined;
  maxOutputTokens?: number | undefined;
  canReason?: boolean | undefined;
}

const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const Name = optional(z.string());
const Tokens = optional(z.int().positive());

const Listed = z
  .object({
    id: z.string().min(1),
    name: Name,
    // llama.cpp and vLLM.
    meta: optional(z.object({ n_ctx: Tokens })),
    max_model_len: Tokens,
    // Anthropic.
    display_name: Name,
    max_input_tokens: Tokens,
    max_tokens: Tokens,
    capabilities: optional(z.object({ thinking: z.object({ supported: z.boolean() }) })),
    // OpenRouter.
    context_length: Tokens,
    top_provider: optional(z.object({ max_completion_tokens: Tokens })),
    supported_parameters: optional(z.array(z.string())),
    // Groq, and Mistral.
    context_window: Tokens,
    max_completion_tokens: Tokens,
    max_context_length: Tokens,
  })
  .transform((model): ListedModel => {
    const local = model.meta?.n_ctx ?? model.max_model_len;
    const offered = model.max_input_tokens ?? model.context_length ?? model.context_window;
    return {
      id: model.id,
      name: model.display_name ?? model.name,
      contextWindow: local ?? offered ?? model.max_context_length,
      isWindowLocal: local !== undefined,
      maxOutputTokens:
        model.max_tokens ?? model.top_provider?.max_completion_tokens ?? model.max_completion_tokens,
      canReason: model.capabilities?.thinking.supported ?? model.supported_parameters?.includes('reasoning'),
    };
  });

const ListedByGoogle = z.object({
  name: z.string().min(1),
  displayName: Name,
  supportedGenerationMethods: z.array(z.string()).optional(),
  inputTokenLimit: Tokens,
  outputTokenLimit: Tokens,
  thinking: optional(z.boolean()),
});

const ModelList = z.union([
  z.object({ data: z.array(Listed) }).transform(({ data }) => data),
  z.object({ models: z.array(ListedByGoogle) }).transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(
        (model): ListedModel => ({
          id: model.name.replace(/^models\/(?=.)/, ''),
          name: model.displayName,
          contextWindow: model.inputTokenLimit,
          maxOutputTokens: model.outputTokenLimit,
          canReason: model.thinking,
        }),
      ),
  ),
]);

/** Takes the list of any of the APIs. Gives nothing for a reply that is no such list. */
export function readModelList(reply: unknown): ListedModel[] | undefined {
  return ModelList.safeParse(reply).data;
}
