import { PageQuerySchema } from '../pages.ts';
import type { Route } from '../routes.ts';
import {
  EndpointPageSchema,
  EndpointSchema,
  ModelPageSchema,
  SaveEndpointRequestSchema,
} from './endpoints-schemas.ts';

const shared = { tag: 'Endpoints', admin: true } as const;

export const ENDPOINT_ROUTES = {
  createEndpoint: {
    ...shared,
    method: 'POST',
    path: '/v1/endpoints',
    summary: 'Create a model endpoint',
    description: 'Saves it under a new id. It serves every tenant, and harnesses never see its key.',
    body: SaveEndpointRequestSchema,
    status: 201,
    reply: EndpointSchema,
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
    errors: ['INVALID_STATE'],
  },
  listEndpoints: {
    ...shared,
    method: 'GET',
    path: '/v1/endpoints',
    summary: 'List model endpoints',
    description: 'Includes those of the config file and the environment.',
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
    errors: ['NOT_FOUND'],
  },
  deleteEndpoint: {
    ...shared,
    method: 'DELETE',
    path: '/v1/endpoints/{id}',
    summary: 'Delete a model endpoint',
    description: 'Calls under way finish. One from the config file or the environment is 409.',
    status: 204,
    errors: ['NOT_FOUND', 'INVALID_STATE'],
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
