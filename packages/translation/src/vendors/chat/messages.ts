import type { JSONObject, LanguageModelV4Message, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { listOf, parseJson, textOf } from '../json.ts';
import { MISTRAL, THINKS_UNASKED } from '../model-families.ts';
import { joinedText } from '../request/content.ts';

/** Chat templates take one system message, and some take text only as one string. */
export function plainPrompt(prompt: LanguageModelV4Prompt, model: string): LanguageModelV4Prompt {
  const system = prompt.flatMap((message) => (message.role === 'system' ? [message.content] : []));
  const plain: LanguageModelV4Prompt =
    system.length > 0 ? [{ role: 'system', content: system.join('\n\n') }] : [];
  for (const message of prompt) {
    if (message.role === 'assistant') plain.push(withReasoningFields(message, model));
    else if (message.role === 'tool') plain.push(message);
    else if (message.role === 'user') {
      // Mistral refuses a user's message straight after a result.
      if (plain.at(-1)?.role === 'tool' && MISTRAL.test(model))
        plain.push({ role: 'assistant', content: [{ type: 'text', text: 'I have the results.' }] });
      const isText = message.content.every((part) => part.type === 'text');
      const text = isText && joinedText(message.content, '\n\n');
      plain.push(text ? { role: 'user', content: [{ type: 'text', text }] } : message);
    }
  }
  return plain;
}

/** Reasoning goes back in the field that it came in, since a server refuses the others. */
function withReasoningFields(
  { content }: Extract<LanguageModelV4Message, { role: 'assistant' }>,
  model: string,
): LanguageModelV4Message {
  const fields: JSONObject = {};
  for (const part of content) {
    if (part.type !== 'reasoning') continue;
    const { kind, data } = part.providerOptions?.endpoint ?? {};
    if (kind === 'reasoning_details') fields[kind] = listOf(parseJson(textOf(data))) as JSONObject[];
    else if (kind === 'reasoning' || kind === 'reasoning_content')
      fields[kind] = textOf(fields[kind]) + part.text;
  }
  const calls = content.filter((part) => part.type === 'tool-call');
  if (THINKS_UNASKED.test(model) && !fields.reasoning) fields.reasoning_content ??= ' ';
  const text = joinedText(
    content.filter((part) => part.type === 'text'),
    '\n\n',
  );
  return {
    role: 'assistant',
    content: [{ type: 'text', text }, ...calls],
    providerOptions: { openaiCompatible: fields },
  };
}
