import { ProtocolError } from '@harness-runtime/protocol';
import { systemCodeOf } from './exit.ts';

/** By an error's code, or by its code and `details.reason`. */
const REMEDIES = new Map([
  ['UNAUTHENTICATED', "Give the server's key in HARNESS_API_KEY, or with --key."],
  [
    'CONNECTION_FAILED',
    'Check that the server runs (`harness serve`), and that --url or --data-dir names it.',
  ],
  [
    'REMOTE_REFUSED',
    "Give the repository's password or token in HARNESS_GIT_PASSWORD, with HARNESS_GIT_USERNAME if it needs a name, or pass --credential-helper.",
  ],
  ['PUSH_REJECTED default_branch', 'Name another --branch, or pass --allow-default-branch.'],
  ['PUSH_REJECTED remote_changed', 'Fetch with `harness fetch`, and tell the agent with `harness send`.'],
]);

/** What to do about an error, in the command's own terms. The server's message speaks of the API. */
export function remedyFor(error: unknown): string | undefined {
  const code = String(systemCodeOf(error));
  const reason = error instanceof ProtocolError ? error.details?.reason : undefined;
  return REMEDIES.get(`${code} ${reason}`) ?? REMEDIES.get(code);
}
