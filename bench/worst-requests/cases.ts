import { randomUUID } from 'node:crypto';
import { type Bodies, listOf, recordOf } from './bodies.ts';
import type { Sent } from './client.ts';
import type { CloneMaker } from './clones.ts';
import type { Operation } from './operations.ts';
import { type RecordMaker, type Records, uhpIdsOf } from './records.ts';

/** `at` fills the parameters of the operation's path, in order. */
export type Request = Pick<Sent, 'body' | 'headers' | 'leavesAfterMs'> & { at?: string[]; query?: string };

export interface Case {
  operation: Operation;
  what: string;
  /** Any success will do where this is absent. */
  status?: number | 'any refusal';
  /** Makes what the request uses up. That is not measured. */
  prepare(): Request | Promise<Request>;
}

type Row = [operations: string, what: string, request: Request | Case['prepare'], status?: number];

const STREAM = { accept: 'text/event-stream' };
const PAGE = { query: 'limit=1000' };
/** All that these can be sent is small, and so is their reply. Most are for an admin alone. */
const SMALL =
  `getHealth getReadiness getMetrics getRuntime getStorage getCapabilities getProvider getDiscovery listModels signIn getSignIn
  signOut createSignInLink createKey listKeys revokeKey saveTenant getTenant deleteTenant listTenants createEndpoint
  listEndpoints saveEndpoint getEndpoint deleteEndpoint releaseEndpoint listEndpointModels
  updateTenant eraseTenant getErasure listErasures`.split(/\s+/);

function executionRows(bodies: Bodies, records: Records): Row[] {
  const { text, base64, full, values, slowSkills } = bodies;
  const { conversationId } = records.longInput;
  const task = (what: string, fields: () => object, status = 202): Row => {
    const script = [{ text: '{}' }];
    const usual = { conversationId, providerId: 'mock', input: 'go', config: { options: { script } } };
    const request = (): Request => ({ body: { ...usual, idempotencyKey: randomUUID(), ...fields() } });
    return ['startExecution', what, request, status];
  };
  const wide = { properties: recordOf(200, { type: 'string' }) };
  const references = { $defs: { wide }, properties: recordOf(200, { $ref: '#/$defs/wide' }) };
  const words = JSON.stringify(`${'word '.repeat(30)}!`);
  const policy = { default: 'allow' };
  return [
    task('400,000 empty objects', () => ({ input: listOf(400_000, () => ({})) }), 413),
    task(
      'a fault in every part',
      () => ({ input: listOf(values / 3, () => ({ type: 'text', text: '' })) }),
      400,
    ),
    task('a fault in every MCP server', () => ({ config: { mcpServers: recordOf(values, 1) } }), 400),
    task('the longest input', () => ({ input: text })),
    task('the most words', () => ({ input: bodies.mostWords })),
    task('128 tools', () => ({ config: { tools: bodies.tools() } })),
    task('the largest inline file', () => ({
      providerId: 'noisy',
      config: { policy },
      input: [{ type: 'file', name: 'a', data: base64 }],
    })),
    task('the most metadata', () => ({ metadata: full })),
    task('200 references to 200 fields', () => ({ config: { outputSchema: references }, input: '{}' })),
    task('a pattern that backtracks', () => ({
      config: { outputSchema: { pattern: '^(\\w+\\s?)*$' } },
      input: words,
    })),
    task('the slowest front matter', () => ({
      providerId: 'noisy',
      config: { policy, skills: slowSkills() },
    })),
    task('the largest profile', () => ({
      providerId: undefined,
      config: undefined,
      profileId: records.profileId,
    })),
    ...['long-call', 'wide-call'].map((input) =>
      task(`its agent makes a ${input.replace('-', ' ')} of 32 MiB through the gateway`, () => ({
        providerId: 'noisy',
        config: { policy },
        input,
      })),
    ),
  ];
}

function nativeRows(bodies: Bodies, make: RecordMaker, records: Records): Row[] {
  const { files, longLog, longInput, conversationId, profileId, webhookId } = records;
  const token = { scopes: ['read'], ttlSeconds: 60 };
  const answer = async (): Promise<Request> => {
    const { id, actionId } = await make.waiting();
    return { at: [id, actionId], body: { value: bodies.text } };
  };
  return [
    [
      'createConversation',
      'the most metadata',
      () => ({ body: { metadata: bodies.full, idempotencyKey: randomUUID() } }),
    ],
    ['getConversation', 'the most metadata', { at: [conversationId] }],
    ['createToken', 'the most metadata', { at: [conversationId], body: token }],
    ['forkConversation', 'a log of 100 MB', { at: [longLog.conversationId] }],
    ['deleteConversation', 'a log of 100 MB', async () => ({ at: [(await make.longLog()).conversationId] })],
    ['killConversation', 'the longest input', async () => ({ at: [(await make.waiting()).conversationId] })],
    ['cancelExecution', 'the longest input', async () => ({ at: [(await make.waiting()).id] })],
    ['respondToAction', 'the longest input and answer', answer],
    ['getExecution', 'the longest input', { at: [longInput.id] }],
    ['listEvents', 'a page with the longest input', { at: [longInput.id], ...PAGE }],
    ['listEvents', 'a replay of 100 MB', { at: [longLog.id], headers: STREAM }],
    ['listArtifacts', '1,000 of them', { at: [files.id], ...PAGE }],
    [
      'listConversations listExecutions listActions listProfiles listAuditRecords listAuditChanges',
      'a page of the largest',
      PAGE,
    ],
    ['getUsage', 'by execution and metadata', { query: 'groupBy=execution,metadata.team&format=csv' }],
    ['uploadFile', 'the largest file', bodies.upload],
    ['deleteFile', 'the largest file', async () => ({ at: [await make.newUpload()] })],
    ['downloadArtifact', 'a file of 20 MB', { at: [files.id, 'large'] }],
    ['downloadWorkspaceFile', 'a file of 20 MB', { at: [files.conversationId, 'large'] }],
    ['downloadPatch', '10,000 files', { at: [files.id] }],
    ['listWorkspace', '10,000 files', { at: [files.conversationId], query: 'limit=10000' }],
    ['downloadArchive', '10,000 files', { at: [files.conversationId] }],
    ['createProfile saveProfile', 'the largest skill', { at: [profileId], body: make.profile }],
    ['getProfile', 'the largest skill', { at: [profileId] }],
    ['deleteProfile', 'the largest skill', async () => ({ at: [await make.newProfile()] })],
    ['createWebhook', 'the longest URL, which is refused', { body: { url: 'x'.repeat(2048) } }, 400],
    ['listWebhooks getWebhook listWebhookDeliveries', 'with deliveries', { at: [webhookId] }],
    ['connectToPort', 'with nothing listening', { at: [files.conversationId], body: { port: 8080 } }, 409],
    ['sendToConnection', 'the most bytes, to no connection', { body: { data: 'AAAA'.repeat(2 ** 17) } }, 404],
    ['deleteWebhook', 'a new one', async () => ({ at: [(await records.hook()).id] })],
  ];
}

/** The routes through which an application takes part in a conversation. */
function conversationRows(bodies: Bodies, make: RecordMaker, records: Records): Row[] {
  const { conversationId, longInput, longLog } = records;
  const answer = (waiting: RecordMaker['asking'], body: object) => async (): Promise<Request> => {
    const { id, actionId } = await waiting();
    return { at: [id, actionId], body };
  };
  const rewind = async (): Promise<Request> => {
    const turn = await make.beforeManyFiles();
    return { at: [turn.conversationId], body: { executionId: turn.id } };
  };
  const filters = listOf(8, (at) => `metadata.k${at}=${'x'.repeat(1024)}`).join('&');
  return [
    [
      'updateConversation',
      'the longest title and the most metadata',
      () => ({ at: [conversationId], body: { title: bodies.words(1024), metadata: bodies.full } }),
    ],
    [
      'listConversations',
      'the longest search',
      { query: `order=updated&q=${encodeURIComponent(bodies.words(65))}&${filters}` },
    ],
    ['listConversations', 'the largest by last activity', { query: 'order=updated&limit=1000' }],
    ['listExecutions', 'the longest search', { query: filters }],
    ['rewindConversation', 'to before 10,000 files', rewind],
    [
      'steerExecution',
      'the most words, to the longest input',
      async () => ({ at: [(await make.waiting()).id], body: { input: bodies.steer } }),
    ],
    ['respondToAction', 'the largest result of a tool', answer(make.calling, { result: bodies.toolResult })],
    ['respondToAction', 'the most rules', answer(make.asking, { approved: true, remember: bodies.rules })],
    ['listRules deleteRule', 'the most rules', async () => ({ at: await make.withMostRules() })],
    ['listConversationEvents', 'a page with the longest input', { at: [longInput.conversationId], ...PAGE }],
    [
      'listConversationEvents',
      'a replay of 100 MB',
      { at: [longLog.conversationId], headers: STREAM, leavesAfterMs: 3000 },
    ],
  ];
}

/** The routes that take a repository through setup and a check to a branch. */
function repositoryRows(make: RecordMaker, records: Records, clones: CloneMaker): Row[] {
  const { environmentId, files } = records;
  const command = 'seq 10000000';
  const task = async (conversation: object, config = {}): Promise<Request> => ({
    body: {
      conversationId: await make.newConversation(conversation),
      providerId: 'mock',
      input: 'go',
      config,
    },
  });
  const loudSetup = async (): Promise<Request> =>
    task({ environmentId: await make.newEnvironment({ setup: [command], secrets: { TOKEN: '12345678' } }) });
  return [
    ['saveEnvironment', 'the most commands and secrets', { at: [environmentId], body: make.environment }],
    ['getEnvironment listEnvironments', 'the most commands and secrets', { at: [environmentId] }],
    [
      'deleteEnvironment',
      'the most commands and secrets',
      async () => ({ at: [await make.newEnvironment()] }),
    ],
    ['startExecution', 'its setup prints 79 MB', loudSetup, 202],
    ['startExecution', 'its check prints 79 MB', () => task({}, { check: { command } }), 202],
    ['downloadConversationPatch', '10,000 files', { at: [files.conversationId] }],
    ['pushConversation', '10,000 new files', clones.toPush],
    ['fetchConversation', '2,000 new branches and a file of 20 MB', clones.toFetch],
  ];
}

function uhpRows(bodies: Bodies, make: RecordMaker, records: Records): Row[] {
  const { harnessId, uhpFileId, shareId } = records;
  const [files, longLog, longInput] = [
    uhpIdsOf(records.files),
    uhpIdsOf(records.longLog),
    uhpIdsOf(records.longInput),
  ];
  const task = { input: bodies.text, metadata: { harness_id: 'mock' } };
  const fresh =
    (kind: 'session' | 'response', turn: RecordMaker['longLog']) => async (): Promise<Request> => ({
      at: [uhpIdsOf(await turn())[kind]],
    });
  return [
    ['createHarness replaceHarness', 'the largest folders', { at: [harnessId], body: make.harness }],
    [
      'createHarness',
      'the slowest front matter',
      () => ({ body: { base: 'noisy', skills: bodies.slowSkills() } }),
    ],
    ['listHarnesses getHarness listHarnessModels exportHarness', 'the largest folders', { at: [harnessId] }],
    ['getSkillFiles getPluginFiles', 'the largest folders', { at: [harnessId, 'large'] }],
    ['deleteHarness', 'the largest folders', async () => ({ at: [await make.newHarness()] })],
    ['followHarness', 'for a second', { at: ['mock'], leavesAfterMs: 1000 }],
    ['createResponse', 'the longest input', { body: task }],
    ['getResponse', 'a log of 100 MB', { at: [longLog.response] }],
    ['getResponse', 'the same as a stream', { at: [longLog.response], query: 'stream=true' }],
    ['listInputItems', 'the longest input', { at: [longInput.response] }],
    ['cancelResponse', 'the longest input', fresh('response', make.waiting)],
    ['cancelSession', 'the longest input', fresh('session', make.waiting)],
    ['deleteResponse', 'the longest input', fresh('response', make.longInput)],
    ['deleteSession deleteTrace', 'the longest input', fresh('session', make.longInput)],
    ['listSessions', 'a page of the largest', { query: 'limit=100' }],
    ['getSession listTurns', 'the longest inputs', { at: [longInput.session] }],
    ['shareSession getShare revokeShare', 'the longest inputs', { at: [longInput.session] }],
    ['getSharedView', 'a log of 100 MB', { query: `id=${shareId}` }],
    ['listSessionFiles downloadSessionArchive', '10,000 files', { at: [files.session] }],
    ['downloadContainerFile', 'one of 1,000', { at: [files.container, uhpFileId] }],
    ['previewContainerFile', 'one of 1,000', { at: [files.container, uhpFileId] }, 501],
  ];
}

/** Throws if an operation has no case. */
export function casesOf(
  operations: Operation[],
  bodies: Bodies,
  make: RecordMaker,
  records: Records,
  clones: CloneMaker,
): Case[] {
  const rows = [
    ...executionRows(bodies, records),
    ...nativeRows(bodies, make, records),
    ...conversationRows(bodies, make, records),
    ...repositoryRows(make, records, clones),
    ...uhpRows(bodies, make, records),
  ];
  const admitted = rows.flatMap(([names, what, request, status]) =>
    names.split(' ').flatMap((name) =>
      operations
        .filter(({ id }) => id === name)
        .map((operation): Case => {
          const prepare = typeof request === 'function' ? request : () => request;
          return { operation, what, prepare, ...(status && { status }) };
        }),
    ),
  );
  const missing = operations.filter(
    (each) => !SMALL.includes(each.id) && !admitted.some(({ operation }) => operation === each),
  );
  if (missing.length > 0) throw new Error(`Give these a case: ${missing.map(({ id }) => id).join(', ')}.`);

  // A route must parse such a body before it can refuse it.
  const body = Buffer.from(JSON.stringify(bodies.full));
  const refused = operations
    .filter(({ takesJson }) => takesJson)
    .map(
      (operation): Case => ({
        operation,
        what: 'a full body',
        status: 'any refusal',
        prepare: () => ({ body }),
      }),
    );
  return [...refused, ...admitted];
}
