import type { RuntimeApi } from '@harness-runtime/sdk';
import { agUiResponse } from '@harness-runtime/sdk/ag-ui';
import { aiSdkResponse, aiSdkResumeResponse } from '@harness-runtime/sdk/ai-sdk';

/** `api` is an SDK client or an embedded runtime. `userId` comes from your own sign-in. */
export async function chatRoutes(request: Request, api: RuntimeApi, userId: string): Promise<Response> {
  // An equal key gives the same conversation, so each user has one. Add your own chat's id for several.
  const { id: conversationId } = await api.createConversation({ idempotencyKey: `chat:${userId}` });
  const options = { conversationId, providerId: 'claude-code' };
  const route = `${request.method} ${new URL(request.url).pathname}`;
  const body = await request.json().catch(() => undefined);

  if (route === 'POST /api/agent') return agUiResponse(api, body, options);
  if (route === 'POST /api/chat') return aiSdkResponse(api, body, options);
  if (/^GET \/api\/chat\/[^/]+\/stream$/.test(route)) return aiSdkResumeResponse(api, options);
  return new Response(null, { status: 404 });
}
