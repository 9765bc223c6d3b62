import type { SaveEndpointRequest } from '@harness-runtime/protocol/deployment';
import { messagesErrors } from './anthropic/errors.ts';
import { readMessagesCall } from './anthropic/read.ts';
import { messagesWriter } from './anthropic/write.ts';
import { geminiErrors } from './gemini/errors.ts';
import { readGeminiCall } from './gemini/read.ts';
import { geminiWriter } from './gemini/write.ts';
import { chatErrors, responsesErrors } from './openai/errors.ts';
import { readChatCall } from './openai/read-chat.ts';
import { readResponsesCall } from './openai/read-responses.ts';
import { chatWriter } from './openai/write-chat.ts';
import { responsesWriter } from './openai/write-responses.ts';
import type { ServedApi } from './served-api.ts';

export * from '../neutral.ts';
export { joinedName } from './draft.ts';
export { isTextSchema } from './openai/tools.ts';
export {
  type ErrorReply,
  encodeEvent,
  RequestError,
  type ServedApi,
  type ServerEvent,
} from './served-api.ts';

export const SERVED: Record<SaveEndpointRequest['api'], ServedApi> = {
  anthropic: { readCall: readMessagesCall, ...messagesWriter, ...messagesErrors },
  openai: { readCall: readResponsesCall, ...responsesWriter, ...responsesErrors },
  'openai-chat': { readCall: readChatCall, ...chatWriter, ...chatErrors },
  gemini: { readCall: readGeminiCall, ...geminiWriter, ...geminiErrors },
};
