import { ProtocolError } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import type { JsonRpcError } from '../../shared/json-rpc.ts';
import { modelError } from '../../shared/model-error.ts';
import type { Quirks } from '../entry.ts';
import { field } from '../messages.ts';
import type { SkillSupport } from '../skills.ts';
import { restateCall } from './cline-calls.ts';

export const CLINE_SKILLS: SkillSupport = { folder: '.cline/skills', tool: 'skills' };

/** Cline passes on the endpoint's message without its status. */
const STATUS_WORDS: [RegExp, number][] = [
  [/^Authentication required|(incorrect|invalid)[\w -]*api.?key/i, 401],
  [/rate.?limit|too many requests|quota/i, 429],
];
const UNAVAILABLE = /cannot connect|unable to connect|socket|timed? ?out|overloaded|server (had an )?error/i;

export const CLINE_DIALECT: Quirks = { diffsFromArguments: true, restateMessage, restateCall, readError };

/** A call's first message is an update, and its announcement comes after the answer, even after a denial. */
function restateMessage(_method: string, params: unknown): unknown {
  const update = field(params, 'update');
  if (field(update, 'status') !== 'pending') return params;
  const isFirst = field(update, 'sessionUpdate') === 'tool_call_update';
  const sessionUpdate = isFirst ? 'tool_call' : 'tool_call_update';
  return { ...Object(params), update: { ...Object(update), sessionUpdate } };
}

function readError({ message }: JsonRpcError): ProtocolError | undefined {
  const cause = clip(message, 2000);
  const stated = Number(cause.match(/(?:^Internal error:|status(?: code)?:?|HTTP) ([45]\d\d)\b/i)?.[1]);
  const status = stated || STATUS_WORDS.find(([words]) => words.test(cause))?.[1];
  if (status) return modelError(status, cause);
  if (!UNAVAILABLE.test(cause)) return undefined;
  const advice = 'The model endpoint failed or could not be reached. Check its URL, or try again later.';
  return new ProtocolError('MODEL_UNAVAILABLE', `${advice} The harness said: ${cause}`);
}
