import { type ExecutionErrorCode, ProtocolError } from '@harness-runtime/protocol';

/** `status` is absent when the endpoint gave no answer, or broke off in the middle of one. */
export function modelError(status: number | undefined, cause: string): ProtocolError {
  const [code, problem] = classify(status);
  return new ProtocolError(code, `The model endpoint ${problem} ${cause}`, {
    details: status === undefined ? undefined : { status },
  });
}

function classify(status: number | undefined): [ExecutionErrorCode, string] {
  if (status === undefined)
    return ['MODEL_UNAVAILABLE', 'could not be reached, or broke off. Check its URL and that it is running.'];
  if (status === 401 || status === 403)
    return ['MODEL_AUTH', `refused the credentials (${status}). Check the API key.`];
  if (status === 429) return ['MODEL_RATE_LIMITED', 'limited the rate or quota (429). Try again later.'];
  if (status >= 500 || status === 408) return ['MODEL_UNAVAILABLE', `failed (${status}). Try again later.`];
  return [
    'PROVIDER_ERROR',
    `rejected the request (${status}). Check the model's name, that it takes tools, and contextWindow.`,
  ];
}
