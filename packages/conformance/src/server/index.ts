import type { Suite } from '../suite.ts';
import { Api, type Target } from './api.ts';
import { actionCases } from './cases/actions.ts';
import { authenticationCases } from './cases/authentication.ts';
import { checkCases } from './cases/checks.ts';
import { conversationEventCases } from './cases/conversation-events.ts';
import { endpointCases } from './cases/endpoints.ts';
import { errorCases } from './cases/errors.ts';
import { eventCases } from './cases/events.ts';
import { idempotencyCases } from './cases/idempotency.ts';
import { lifecycleCases } from './cases/lifecycle.ts';
import { limitCases } from './cases/limits.ts';
import { listCases } from './cases/lists.ts';
import { mockCases } from './cases/mock.ts';
import { movingWorkCases } from './cases/moving-work.ts';
import { planCases } from './cases/plans.ts';
import { policyCases } from './cases/policy.ts';
import { preflightCases } from './cases/preflight.ts';
import { requestCases } from './cases/requests.ts';
import { rewindCases } from './cases/rewind.ts';
import { ruleCases } from './cases/rules.ts';
import { searchCases } from './cases/search.ts';
import { steeringCases } from './cases/steering.ts';
import { toolCases } from './cases/tools.ts';
import { workspaceCases } from './cases/workspaces.ts';
import type { Fixtures, Server } from './server-case.ts';

const SET_UP_TIMEOUT_MS = 30_000;

export interface ServerSuiteOptions extends Fixtures {
  /** What comes before `/v1`. */
  baseUrl: string;
  /** For a server that asks for keys. */
  apiKey?: string | undefined;
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
}

/**
 * Tests any server by its URL, through its provider `mock`. It deletes the conversations that it creates.
 *
 * @example
 * const report = await runSuite(serverSuite({ baseUrl: 'http://127.0.0.1:4310' }));
 */
export function serverSuite(options: ServerSuiteOptions): Suite<Server> {
  const { baseUrl, apiKey, fetch = globalThis.fetch, ...fixtures } = options;
  const { otherTenantApiKey } = fixtures;
  const target: Target = { baseUrl: checkedBaseUrl(baseUrl), apiKey, fetch };
  if (otherTenantApiKey !== undefined && otherTenantApiKey === apiKey) {
    throw new TypeError('The two keys are the same. Give the key of another tenant as the second.');
  }
  return {
    name: `server ${target.baseUrl}`,
    cases: [
      ...requestCases,
      ...errorCases,
      ...authenticationCases,
      ...mockCases,
      ...lifecycleCases,
      ...eventCases,
      ...listCases,
      ...idempotencyCases,
      ...preflightCases,
      ...actionCases,
      ...policyCases,
      ...limitCases,
      ...movingWorkCases,
      ...toolCases,
      ...steeringCases,
      ...ruleCases,
      ...planCases,
      ...rewindCases,
      ...searchCases,
      ...conversationEventCases,
      ...checkCases,
      ...workspaceCases,
      ...endpointCases,
    ],
    async setUp() {
      const scope = { signal: AbortSignal.timeout(SET_UP_TIMEOUT_MS), defer() {}, waitingFor() {} };
      return { ...fixtures, target, runtime: await new Api(target, scope).call('getRuntime') };
    },
  };
}

function checkedBaseUrl(given: string): string {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}${url.pathname}`) {
    throw new TypeError(
      'The URL of the server must be http or https with no credentials, query or fragment, ' +
        'such as http://127.0.0.1:4310.',
    );
  }
  return url.href.replace(/\/+$/, '');
}
