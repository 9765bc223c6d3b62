import type { ModelMessage, UserContent } from 'ai';

/** Anthropic caches a prompt only up to such a mark. The other format passes over it. */
const CACHE_POINT = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** The chat templates of some local models refuse two messages of the user in a row, so those become one. */
export function asSent(messages: readonly ModelMessage[]): ModelMessage[] {
  const sent: ModelMessage[] = [];
  for (const message of messages) {
    const last = sent.at(-1);
    if (message.role !== 'user' || last?.role !== 'user') sent.push(message);
    else sent[sent.length - 1] = { role: 'user', content: joined(last.content, message.content) };
  }
  return sent.map((each, at) => (at === sent.length - 1 ? { ...each, providerOptions: CACHE_POINT } : each));
}

function joined(first: UserContent, second: UserContent): UserContent {
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [first, second].flatMap((text) => (typeof text === 'string' ? [{ type: 'text', text }] : text));
}

/** Anthropic signs a thinking block together with all that came before it, and refuses it once any of that has changed. */
export function withoutThinking(messages: readonly ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message): ModelMessage[] => {
    if (message.role !== 'assistant' || typeof message.content === 'string') return [message];
    const content = message.content.filter(
      (part) => part.type !== 'reasoning' || !part.providerOptions?.anthropic,
    );
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}
