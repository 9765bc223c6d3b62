import type { RouteConfig } from '@asteasolutions/zod-to-openapi';
import { DEPLOYMENT_ROUTES } from '../src/deployment/index.ts';
import { ROUTES, type Route } from '../src/index.ts';
import { DEPLOYMENT_EXAMPLES, EXAMPLES, type Example } from './examples.ts';
import { EXECUTION_EVENT_WEBHOOK } from './openapi-webhooks.ts';

export interface OpenApiDocument {
  file: string;
  title: string;
  description: string;
  tags: Record<string, string>;
  routes: Record<string, Route>;
  examples: Record<string, Example>;
  webhooks?: RouteConfig[];
}

export const OPENAPI_DOCUMENTS: OpenApiDocument[] = [
  {
    file: 'runtime.yaml',
    title: 'Harness Runtime',
    description:
      'One contract to start, watch and control any agent harness. This document gives the shapes, and `docs/spec` gives the rules. Requests refuse unknown fields. Replies may gain fields, event types and error codes, which clients pass over. A request that is not HTTP, or whose URL and headers pass 16 KiB, may be refused with no body.',
    tags: {
      Runtime: 'What the server and its providers can do.',
      Conversations: 'A workspace and a history that executions share.',
      Executions: 'One turn of a harness, from the queue to its end.',
      Events: 'The log of an execution, as pages or as a live stream.',
      Artifacts: 'Descriptions of what an execution produced.',
      Actions: 'Approvals and questions that wait for the application.',
    },
    routes: ROUTES,
    examples: EXAMPLES,
  },
  {
    file: 'deployment.yaml',
    title: 'Harness Runtime deployment',
    description:
      'What `harness serve` offers beyond the portable contract in `runtime.yaml`. Another server may leave these routes out and still conform. Keys, errors and pages work as they do there.',
    tags: {
      Files: 'The bytes that go into a workspace and come out of it.',
      Profiles: 'Saved providers with their configs.',
      Access: 'Keys, tenants and browser tokens.',
      Endpoints: 'The model endpoints that the gateway calls.',
      Usage: 'The ledger of tokens and cost.',
      Webhooks: 'Notifications of actions and of executions that end.',
      Operations: 'Readiness, metrics, the audit record, and ending processes.',
    },
    routes: DEPLOYMENT_ROUTES,
    examples: DEPLOYMENT_EXAMPLES,
    webhooks: [EXECUTION_EVENT_WEBHOOK],
  },
];
