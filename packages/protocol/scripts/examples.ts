import type { DeploymentOperationId } from '../src/deployment/index.ts';
import {
  type Action,
  type Artifact,
  type EventDraft,
  type ExecutionEvent,
  foldEvents,
  type Manifest,
  type OperationId,
  PROTOCOL_VERSION,
  type RequestErrorCode,
} from '../src/index.ts';
import { ACCESS_EXAMPLES } from './deployment-examples/access.ts';
import { ENDPOINT_EXAMPLES } from './deployment-examples/endpoints.ts';
import { ERASURE_EXAMPLES } from './deployment-examples/erasures.ts';
import { OPERATIONS_EXAMPLES } from './deployment-examples/operations.ts';
import { SIGN_IN_EXAMPLES } from './deployment-examples/sign-in.ts';
import { USAGE_EXAMPLES } from './deployment-examples/usage.ts';
import { WEBHOOK_EXAMPLES } from './deployment-examples/webhooks.ts';

const time = '2026-12-25T09:30:00.000Z';
const conversationId = 'conv_7d1f0c';
const executionId = 'exec_4b9a2e';
const input = 'Run the tests and write a report.';
const call = { callId: 'call_1', name: 'Bash', kind: 'execute', input: { command: 'npm test' } } as const;
const policy = {
  default: 'ask' as const,
  rules: [{ kind: 'execute' as const, match: 'git status', decision: 'allow' as const }],
};
const conversation = { id: conversationId, metadata: { ticket: 'T-100' }, createdAt: time };

const manifest: Manifest = {
  id: 'claude-code',
  name: 'Claude Code',
  version: '1.0.0',
  protocolVersion: PROTOCOL_VERSION,
  topologies: ['subprocess'],
  capabilities: { 'event.streaming': 'native', 'action.approval': 'native', 'policy.enforce': 'native' },
};

const action: Action = {
  id: 'act_91c3d8',
  executionId,
  kind: 'approval',
  title: 'Run npm test',
  payload: call,
  state: 'pending',
  createdAt: time,
};

const artifact: Artifact = {
  id: 'art_5e60b7',
  executionId,
  name: 'report.md',
  mediaType: 'text/markdown',
  uri: `/v1/executions/${executionId}/files/report.md`,
  metadata: {},
  createdAt: time,
};

const drafts: EventDraft[] = [
  {
    type: 'run.queued',
    data: {
      conversationId,
      providerId: manifest.id,
      input,
      requiredCapabilities: [],
      effectiveConfig: { policy },
      metadata: {},
    },
  },
  { type: 'run.starting', data: {} },
  { type: 'run.started', data: {} },
  { type: 'tool.started', data: call },
  { type: 'action.required', data: action },
  { type: 'action.responded', data: { actionId: action.id, approved: true } },
  { type: 'tool.completed', data: { callId: call.callId, status: 'succeeded', output: '12 passed' } },
  { type: 'output.text.delta', data: { messageId: 'message_1', text: 'All 12 tests pass.' } },
  { type: 'output.text.done', data: { messageId: 'message_1', text: 'All 12 tests pass.' } },
  { type: 'usage.updated', data: { inputTokens: 2100, outputTokens: 64, cacheReadTokens: 1800 } },
  { type: 'artifact.created', data: artifact },
  { type: 'run.completed', data: {} },
];

function logOf(...entries: EventDraft[]): ExecutionEvent[] {
  return entries.map((draft, at) => ({
    id: `evt_4b9a2e_${at + 1}`,
    executionId,
    sequence: at + 1,
    time,
    ...draft,
  }));
}

const log = logOf(...drafts);
const steer = { inputId: 'inp_4d92e0', input: 'Keep it to one page.' };
const cancelRequest = { reason: 'No longer needed.' };

export const streamExample = (idOf: (event: (typeof log)[number]) => number | string): string =>
  log
    .slice(-2)
    .map((event) => `id: ${idOf(event)}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');

export interface Example {
  body?: object;
  reply?: object | undefined;
}

export const EXAMPLES: Record<OperationId, Example> = {
  getHealth: { reply: { status: 'ok' } },
  getRuntime: {
    reply: {
      name: 'harness-runtime',
      version: '1.0.0',
      protocolVersion: PROTOCOL_VERSION,
      providers: [manifest],
      features: [],
      limits: { maxBodyBytes: 8388608, maxJsonDepth: 64, maxPageSize: 1000, maxMessageLength: 1048576 },
    },
  },
  getCapabilities: { reply: { providers: [manifest] } },
  getProvider: {
    reply: {
      ...manifest,
      readiness: { installed: false, authenticated: true, installHint: 'harness install claude-code' },
      models: [],
    },
  },
  createConversation: { body: { metadata: conversation.metadata }, reply: conversation },
  listConversations: { reply: { conversations: [conversation], nextCursor: null } },
  getConversation: { reply: conversation },
  updateConversation: {
    body: { title: 'Weekly report' },
    reply: { ...conversation, title: 'Weekly report' },
  },
  deleteConversation: {},
  rewindConversation: { body: { executionId }, reply: conversation },
  listRules: {
    reply: { rules: [{ id: 'rule_5b07c1', kind: 'execute', match: 'npm test', createdAt: time }] },
  },
  deleteRule: {},
  forkConversation: {
    body: { executionId },
    reply: { ...conversation, id: 'conv_a83e55', forkedFrom: { conversationId, executionId } },
  },
  startExecution: {
    body: {
      conversationId,
      providerId: manifest.id,
      input,
      config: { policy },
      idempotencyKey: 'T-100-report',
    },
    reply: foldEvents(log.slice(0, 1)),
  },
  listExecutions: { reply: { executions: [foldEvents(log.slice(0, 5))], nextCursor: null } },
  getExecution: { reply: foldEvents(log) },
  cancelExecution: {
    body: cancelRequest,
    reply: foldEvents(logOf(...drafts.slice(0, 3), { type: 'run.cancelling', data: cancelRequest })),
  },
  listEvents: { reply: { events: log, nextCursor: log.length } },
  steerExecution: {
    body: { input: steer.input },
    reply: foldEvents(logOf(...drafts.slice(0, 3), { type: 'input.received', data: steer })),
  },
  listConversationEvents: { reply: { events: log, nextCursor: `${executionId}:${log.length}` } },
  listArtifacts: { reply: { artifacts: [artifact], nextCursor: null } },
  listActions: { reply: { actions: [action], nextCursor: null } },
  respondToAction: { body: { approved: true }, reply: foldEvents(log.slice(0, 6)) },
};

const skillText = '---\nname: release-notes\ndescription: Writes release notes.\n---\nList each change.\n';
const profileRequest = {
  name: 'Release writer',
  providerId: manifest.id,
  config: {
    skills: [{ name: 'release-notes', files: [{ path: 'SKILL.md', content: skillText }] }],
    mcpServers: { tickets: { url: 'https://tickets.example.com/mcp', headers: { 'X-Api-Key': 'secret' } } },
    policy,
  },
};
const profile = {
  id: 'release-writer',
  ...profileRequest,
  config: {
    skills: [{ name: 'release-notes' }],
    mcpServers: { tickets: { type: 'http', url: 'https://tickets.example.com' } },
    policy,
  },
  metadata: {},
  createdAt: time,
  updatedAt: time,
};

const commit = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const gitCredentials = { username: 'x-access-token', password: 'a-token' };
const environment = {
  id: 'node',
  setup: ['npm ci'],
  env: { CI: '1' },
  secretNames: ['NPM_TOKEN'],
  createdAt: '2026-01-01T12:00:00.000Z',
  updatedAt: '2026-01-01T12:00:00.000Z',
};

export const DEPLOYMENT_EXAMPLES: Record<DeploymentOperationId, Example> = {
  uploadFile: { reply: { id: 'file_c2e871', name: 'paper.pdf', mediaType: 'application/pdf', bytes: 48213 } },
  deleteFile: {},
  downloadArtifact: {},
  downloadPatch: {},
  downloadConversationPatch: {},
  pushConversation: {
    body: { branch: 'agent/fix-login', message: 'Fix the login form', credentials: gitCredentials },
    reply: { branch: 'agent/fix-login', commit },
  },
  fetchConversation: {
    body: { credentials: gitCredentials },
    reply: { updated: [{ branch: 'main', commit }] },
  },
  saveEnvironment: {
    body: { setup: ['npm ci'], env: { CI: '1' }, secrets: { NPM_TOKEN: 'a-token' } },
    reply: environment,
  },
  listEnvironments: { reply: { environments: [environment], nextCursor: null } },
  getEnvironment: { reply: environment },
  deleteEnvironment: {},
  listWorkspace: {
    reply: { files: [{ path: 'docs/report.md', kind: 'file', bytes: 19 }], nextCursor: null },
  },
  downloadWorkspaceFile: {},
  downloadArchive: {},
  createProfile: { body: profileRequest, reply: { ...profile, id: 'prof_60d4f9' } },
  saveProfile: { body: profileRequest, reply: profile },
  listProfiles: { reply: { profiles: [profile], nextCursor: null } },
  getProfile: { reply: profile },
  deleteProfile: {},
  ...ACCESS_EXAMPLES,
  ...ERASURE_EXAMPLES,
  ...SIGN_IN_EXAMPLES,
  ...ENDPOINT_EXAMPLES,
  ...USAGE_EXAMPLES,
  ...WEBHOOK_EXAMPLES,
  ...OPERATIONS_EXAMPLES,
  connectToPort: { body: { port: 3000 } },
  sendToConnection: { body: { data: 'R0VUIC8gSFRUUC8xLjANCg0K', end: true } },
};

export const PROBLEM_DETAILS: Partial<Record<RequestErrorCode, object>> = {
  VALIDATION_ERROR: { issues: [{ path: 'config.limits.maxSteps', message: 'expected a number' }] },
  CAPABILITY_UNSUPPORTED: { providerId: 'mock', missing: ['extension.mcp'] },
};
