import { type ExecutionErrorCode, ProtocolError } from '@harness-runtime/protocol';

/** A failed model call under its stable code. `status` is absent when the endpoint never answered. */
export function modelError(status: number | undefined, cause: string): ProtocolError {
  const [code, advice] = classify(status);
  return new ProtocolError(code, `${advice} The harness said: ${cause}`, {
    details: status === undefined ? undefined : { status },
  });
}

function classify(status: number | undefined): [ExecutionErrorCode, string] {
  if (status === undefined) {
    return ['MODEL_UNAVAILABLE', 'The model endpoint could not be reached. Check its URL and the network.'];
  }
  if (status === 401 || status === 403) {
    return ['MODEL_AUTH', `The model endpoint refused the credentials (${status}). Check the API key.`];
  }
  if (status === 429) {
    return ['MODEL_RATE_LIMITED', 'The model endpoint limited the rate or quota (429). Try again later.'];
  }
  if (status >= 500 || status === 408) {
    return ['MODEL_UNAVAILABLE', `The model endpoint failed (${status}). Try again later.`];
  }
  return [
    'PROVIDER_ERROR',
    `The model endpoint rejected the request (${status}). Check the model and config.`,
  ];
}
