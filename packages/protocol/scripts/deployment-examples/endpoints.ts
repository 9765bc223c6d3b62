import type { ENDPOINT_ROUTES } from '../../src/deployment/endpoints.ts';
import type { Example } from '../examples.ts';

const settings = {
  name: 'Team proxy',
  api: 'anthropic',
  baseUrl: 'https://models.example.com',
  providers: ['claude-code'],
};
const body = { ...settings, apiKey: 'the-key-of-the-endpoint' };
const time = '2026-12-25T09:00:00.000Z';
const endpoint = {
  id: 'team-proxy',
  ...settings,
  hasApiKey: true,
  source: 'saved',
  createdAt: time,
  updatedAt: time,
};

export const ENDPOINT_EXAMPLES: Record<keyof typeof ENDPOINT_ROUTES, Example> = {
  createEndpoint: { body, reply: { ...endpoint, id: 'endp_5f0c1d7e9a3b4c62b8d1e4f7a0c3b6d9' } },
  saveEndpoint: { body, reply: endpoint },
  listEndpoints: { reply: { endpoints: [endpoint], nextCursor: null } },
  getEndpoint: { reply: endpoint },
  deleteEndpoint: {},
  releaseEndpoint: {},
  listEndpointModels: {
    reply: { models: [{ id: 'claude-sonnet-4-6', name: 'Claude Sonnet 4.6' }], nextCursor: null },
  },
};
