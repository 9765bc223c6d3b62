import { createClient } from '@harness-runtime/sdk';

declare function confirm(question: string): boolean;

/** Your server makes `token` with `createToken(conversationId, { scopes, ttlSeconds })`, and keeps its key. */
export async function writePage(
  { baseUrl, token, conversationId }: Record<'baseUrl' | 'token' | 'conversationId', string>,
  show: (text: string) => void,
): Promise<Blob> {
  const client = createClient({ baseUrl, apiKey: token });
  const { id: executionId } = await client.run({
    conversationId,
    providerId: 'claude-code',
    input: 'Write index.html.',
    onEvent: (event) => event.type === 'output.text.delta' && show(event.data.text),
    onApproval: ({ payload }) => confirm(`Allow ${payload.name} with ${JSON.stringify(payload.input)}?`),
  });
  return (await client.downloadArtifact({ executionId, name: 'index.html' })).blob();
}
