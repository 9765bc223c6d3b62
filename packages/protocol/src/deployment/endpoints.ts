import { PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';
import {
  EndpointPageSchema,
  EndpointSchema,
  ModelPageSchema,
  SaveEndpointRequestSchema,
} from './endpoints-schemas.ts';

const shared = { tag: 'Endpoints' } as const;

export const ENDPOINT_ROUTES = {
  createEndpoint: {
    ...shared,
    method: 'POST',
    path: '/v1/endpoints',
    summary: 'Create a model endpoint',
    description:
      "Saves it under a new id. An admin's is the operator's, and any other caller's is its tenant's own. Harnesses never see its key.",
    body: SaveEndpointRequestSchema,
    status: 201,
    reply: EndpointSchema,
    errors: ['FORBIDDEN', 'INVALID_STATE'],
  },
  saveEndpoint: {
    ...shared,
    method: 'PUT',
    path: '/v1/endpoints/{id}',
    summary: 'Create or replace a model endpoint',
    description: 'Takes effect on the next model call. One from the config file or the environment is 409.',
    body: SaveEndpointRequestSchema,
    status: 200,
    reply: EndpointSchema,
    errors: ['FORBIDDEN', 'INVALID_STATE'],
  },
  listEndpoints: {
    ...shared,
    method: 'GET',
    path: '/v1/endpoints',
    summary: 'List model endpoints',
    description:
      "Gives a tenant its own, and the ids of the operator's that it may name. An admin gets the operator's whole.",
    query: PageQuerySchema,
    status: 200,
    reply: EndpointPageSchema,
  },
  getEndpoint: {
    ...shared,
    method: 'GET',
    path: '/v1/endpoints/{id}',
    summary: 'Get a model endpoint',
    description: 'Says whether it has a key, and never what the key is.',
    status: 200,
    reply: EndpointSchema,
    errors: ['NOT_FOUND', 'FORBIDDEN'],
  },
  deleteEndpoint: {
    ...shared,
    method: 'DELETE',
    path: '/v1/endpoints/{id}',
    summary: 'Delete a model endpoint',
    description:
      "Calls under way finish. Work that would have used a tenant's own is refused, and does not pass to the operator's key. One from the config file or the environment is 409.",
    status: 204,
    errors: ['NOT_FOUND', 'FORBIDDEN', 'INVALID_STATE'],
  },
  releaseEndpoint: {
    ...shared,
    method: 'POST',
    path: '/v1/endpoints/{id}:release',
    summary: "Go back to the operator's endpoints",
    description:
      "Deletes a tenant's own endpoint if it is still there, and lets later work that would have used it run on the operator's.",
    status: 204,
    errors: ['NOT_FOUND'],
  },
  listEndpointModels: {
    ...shared,
    method: 'GET',
    path: '/v1/endpoints/{id}/models',
    summary: 'List the models of an endpoint',
    description: 'Asks the endpoint now, and so tests its address and key. A failure is a 503 that says why.',
    status: 200,
    reply: ModelPageSchema,
    errors: ['NOT_FOUND', 'PROVIDER_UNAVAILABLE'],
  },
} as const satisfies Record<string, Route>;
