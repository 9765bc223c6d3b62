import { hasAllAnswers } from '@harness-runtime/sdk/ai-sdk';
import { type ChatInit, DefaultChatTransport, type UIMessage } from 'ai';

/** For `useChat(chatOptions('/api/chat'))`. */
export function chatOptions(api: string): ChatInit<UIMessage> {
  return { transport: new DefaultChatTransport({ api }), sendAutomaticallyWhen: hasAllAnswers };
}
