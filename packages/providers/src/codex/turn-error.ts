import { faultError } from '@harness-runtime/formats/internal';
import { ProtocolError } from '@harness-runtime/protocol';
import { clip } from '@harness-runtime/util/internal';
import { modelError } from '../shared/model-error.ts';
import type { TurnError } from './messages.ts';

/** The errors that Codex reports by name, with the status that stands behind each. */
const STATUS_BY_NAME = new Map([
  ['badRequest', 400],
  ['unauthorized', 401],
  ['modelNotFound', 404],
  ['rateLimitExceeded', 429],
  ['usageLimitExceeded', 429],
  ['apiKeySpendLimitExceeded', 429],
  ['projectSpendLimitExceeded', 429],
  ['organizationSpendLimitExceeded', 429],
  ['internalServerError', 500],
  ['serverOverloaded', 503],
]);

/** A broken stream can arrive with no class of its own. */
const CONNECTION_FAILURE = /^(stream disconnected|connection failed|request timed out)/i;

export function turnFailure(error: TurnError): ProtocolError {
  const status = statusOf(error);
  const info = error.codexErrorInfo;
  const said = causeOf(error);
  if (info === 'contextWindowExceeded') return faultError({ kind: 'window', said });
  if (typeof info === 'string' && /Policy(Violation)?$/.test(info))
    return faultError({ kind: 'refusal', said });
  // Of a 400, Codex passes on the body alone.
  if (status === undefined && error.message.startsWith('{')) return modelError(400, said);
  const fromModel = status !== undefined || (info && typeof info === 'object');
  if (fromModel || CONNECTION_FAILURE.test(error.message)) return modelError(status, said);
  return new ProtocolError('PROVIDER_ERROR', `Codex failed the turn: ${said}`);
}

export function causeOf({ message, additionalDetails }: TurnError): string {
  return clip(additionalDetails || message, 2000);
}

function statusOf({ codexErrorInfo: info }: TurnError): number | undefined {
  if (typeof info === 'string') return STATUS_BY_NAME.get(info);
  return Object.values(info ?? {})[0]?.httpStatusCode ?? undefined;
}
