import { expect, onTestFinished, test } from 'vitest';
import { runSuite, serverSuite } from '../src/index.ts';
import {
  allowsCompoundCommands,
  answersTwice,
  type Fault,
  hidesConflict,
  onBody,
  onReply,
  onRequest,
  onStatus,
  replaceInBody,
  runsInParallel,
} from './broken-servers-faults.ts';
import { FIXTURES, KEYS, referenceServer, withCommands } from './server-reference.ts';

const onStream = (change: (text: string) => string) => onReply('text/event-stream', change);
const onJson = (change: (text: string) => string) => onReply('application/json', change);
const onReplies =
  (change: (text: string) => string): Fault =>
  (inner) =>
    onJson(change)(onStream(change)(inner));
const withoutParameter = (name: string) => onRequest(({ url }) => url.searchParams.delete(name));
const withoutField = (name: string) => onBody((body) => delete body[name]);
const asFirstTenant = onRequest(({ headers }) => headers.set('authorization', `Bearer ${KEYS.apiKey}`));
const emptyStream = () => new Response('', { headers: { 'content-type': 'text/event-stream' } });
const unknownVerbCancels = onRequest(({ url }) => {
  url.pathname = url.pathname.replace(/:\w+$/, ':cancel');
});
const memberOrderMatters = onBody((body) => {
  body.metadata = { order: JSON.stringify(body.metadata) };
});
const withoutRules = replaceInBody(/"rules":\[.*?\]/, '');
const withFirstWordOnly = onRequest(({ url }) => {
  if (url.searchParams.has('q')) url.searchParams.set('q', url.searchParams.get('q').split(' ')[0]);
});
const withDefault = (path: string, name: string, value: string) =>
  onRequest(
    ({ url }) =>
      url.pathname.endsWith(path) && !url.searchParams.has(name) && url.searchParams.set(name, value),
  );

/** The fault, the case that is meant for it, and part of what that case then says it expected. */
const BROKEN: Record<string, [Fault, string, string]> = {
  'ignores an endpoint for mock': [
    onBody((body) => delete body.config?.endpoint),
    'that takes none',
    'CAPABILITY_UNSUPPORTED',
  ],
  "takes a fallback's unknown endpoint": [
    onBody((body) => delete body.config?.fallbacks),
    'an unknown endpoint',
    'NOT_FOUND',
  ],
  'keeps the endpoint of the first turn': [
    replaceInBody('"revoked"', '"working"'),
    'each turn on the endpoint',
    'the outcome on revoked',
  ],
  'gives a fallback the first endpoint': [
    replaceInBody('"working"', '"revoked"'),
    'to another endpoint',
    'after the last fallback',
  ],
  "does not tell a fallback's endpoint": [
    onStream((text) => text.replace(/(?<="fallback":\d),"endpoint":"\w+"/g, '')),
    'to another endpoint',
    'each run.rerouted',
  ],
  'drops an event': [
    onStream((text) => text.replace(/id: 5\n.*\n.*\n\n/, '')),
    'streams the backlog',
    'next sequence',
  ],
  'repeats an event': [
    onStream((text) => text.replace(/id: 5\n.*\n.*\n\n/, '$&$&')),
    'streams the backlog',
    'next sequence',
  ],
  'sends frames with no id': [
    onStream((text) => text.replace(/^id: .*\n/gm, '')),
    'streams the backlog',
    "frame's id",
  ],
  'sends no terminal event': [
    onStream((text) => text.replace(/id: \d+\nevent: run.completed\n.*\n\n/, '')),
    'plays a script',
    'terminal event',
  ],
  'skips a state': [
    onStream((text) => text.replaceAll('run.starting', 'run.started')),
    'plays a script',
    'STA-1',
  ],
  'loses text in a delta': [
    onStream((text) => text.replace(/(output.text.delta.*"text":")ab/, '$1')),
    'plays a script',
    'EVT-9',
  ],
  'ignores Last-Event-ID': [
    onRequest(({ headers }) => headers.delete('last-event-id')),
    'lets Last-Event-ID win',
    'first sequence',
  ],
  'ignores after': [withoutParameter('after'), 'pages through the log', 'page after 4'],
  'never answers 204': [onStatus(204, emptyStream), 'answers 204', 'to be 204'],
  'returns a stale execution': [
    onJson((text) => text.replace(',"finalOutput":"first"', '')),
    'returns the fold',
    'STA-3',
  ],
  'runs a conversation in parallel': [runsInParallel, 'one at a time', 'states in turn 1'],
  'ignores the idempotency key': [
    withoutField('idempotencyKey'),
    'gives the original',
    'repeated conversation',
  ],
  'minds the order of members': [memberOrderMatters, 'ignores the order of members', 'to answer 202'],
  'compares only the key': [withoutField('metadata'), 'refuses a used key', 'IDEMPOTENCY_CONFLICT'],
  'takes two answers': [answersTwice, 'takes an equal repeat of an answer', 'ACTION_ALREADY_RESOLVED'],
  'runs a denied call': [
    replaceInBody('"approved":false', '"approved":true'),
    'without a denied call',
    'listed response',
  ],
  'takes an empty answer as approval': [
    replaceInBody(/^\{\}$/, '{"approved":true}'),
    'does not fit its action',
    'VALIDATION_ERROR',
  ],
  'asks for no key': [asFirstTenant, 'missing or wrong key', 'UNAUTHENTICATED'],
  "serves another tenant's ids": [asFirstTenant, "another tenant's ids", 'NOT_FOUND'],
  "lists another tenant's records": [asFirstTenant, 'lists nothing of', 'other tenant sees'],
  'shares keys between tenants': [asFirstTenant, 'keys of tenants apart', 'records of its own'],
  'cancels on an unknown verb': [unknownVerbCancels, 'unknown path or verb', ':pause'],
  'ignores an unknown field': [
    replaceInBody(/"conformance_[^"]*":true/, ''),
    'unknown field',
    'VALIDATION_ERROR',
  ],
  'ignores a filter': [withoutParameter('state'), 'every filter', 'succeeded'],
  'ignores the cursor': [withoutParameter('cursor'), 'lists the artifacts', 'new nextCursor'],
  'answers 404 in plain text': [
    onStatus(404, () => new Response('Not Found', { status: 404 })),
    'unknown id with a problem',
    'ERR-1',
  ],
  'leaves out a field': [
    onJson((text) => text.replace(/,"createdAt":"[^"]*"/, '')),
    'returns what it was given',
    'fit its schema',
  ],
  'ignores requiredCapabilities': [
    withoutField('requiredCapabilities'),
    'required capability',
    'CAPABILITY_UNSUPPORTED',
  ],
  'lets an allow rule admit a compound command': [allowsCompoundCommands, 'compound command', 'echo a; date'],
  'ignores maxSteps': [replaceInBody(/"maxSteps":\d+/, ''), 'exactly maxSteps', 'LIMIT_EXCEEDED'],
  'does not check the result': [
    replaceInBody('"type":"integer"', ''),
    'misses outputSchema',
    'OUTPUT_INVALID',
  ],
  'runs a call as the agent wrote it': [
    replaceInBody(',"input":{"command":"rm a"}', ''),
    'judges a call anew',
    'changed calls',
  ],
  "lists the application's calls unasked": [
    withDefault('/actions', 'kind', 'tool'),
    'gives the agent its one answer',
    'with no kind',
  ],
  'takes an error for a result': [
    replaceInBody('"error":', '"result":'),
    'gives the agent its one answer',
    'the statuses',
  ],
  "does not check a tool's input": [
    replaceInBody(/"type":"integer"/g, ''),
    'misses its schema or gets no',
    'reached the application',
  ],
  "does not judge the application's tools": [
    replaceInBody('"ask"', '"allow"'),
    "judges the application's tools",
    'an approval of the refund',
  ],
  'takes two tools of one name': [
    replaceInBody('"name":"good"', '"name":"renamed"'),
    'names the field of a bad tool',
    'VALIDATION_ERROR',
  ],
  'cuts a long result short': [
    replaceInBody(/x{1000,}/, 'x'),
    'names the field of a bad tool',
    'VALIDATION_ERROR',
  ],
  'names no field': [
    onJson((text) => text.replace(/"path":"[^"]*"/, '"path":""')),
    'names the field of a bad tool',
    'details.issues',
  ],
  'delivers a repeated steer twice': [
    withoutField('idempotencyKey'),
    'delivers each steer once',
    'IDEMPOTENCY_CONFLICT',
  ],
  'takes a steer for a command': [
    replaceInBody('"/clear"', '"cleared"'),
    'delivers each steer once',
    'the logged inputs',
  ],
  'succeeds with a steer undelivered': [
    onStream((text) => text.replaceAll('input.delivered', 'later.event')),
    'delivers each steer once',
    'STE-2',
  ],
  'drops a late steer': [hidesConflict(':steer', /"late"/), 'races with the end', 'INVALID_STATE'],
  'cuts a long steer short': [
    replaceInBody(/x{1000,}/, 'x'),
    'refuses a steer that is empty',
    'VALIDATION_ERROR',
  ],
  'remembers no rule': [withoutField('remember'), 'remembers a rule for one', 'the listed rules'],
  'lets a remembered rule beat the policy': [withoutRules, 'remembers a rule for one', 'a later execution'],
  'suggests a wide rule': [
    onStream((text) => text.replace(/("suggestedRule":{[^}]*"match":"git)[^"]*/, '$1 *')),
    'suggests a rule',
    'git status',
  ],
  'remembers the rule of a denial': [
    replaceInBody('false,"remember"', 'true,"remember"'),
    'remembers nothing',
    'VALIDATION_ERROR',
  ],
  'ignores plan mode': [
    replaceInBody('"mode":"plan",', ''),
    'denies an edit in plan mode',
    'the edit in plan mode',
  ],
  'ignores the effort': [replaceInBody('"effort":"max"', ''), 'records an effort', 'the effective effort'],
  'marks no execution as rewound': [
    onJson((text) => text.replace(/,"rewoundAt":"[^"]*"/g, '')),
    'rewinds to an execution',
    'after a rewind',
  ],
  'rewinds under a live execution': [hidesConflict(':rewind'), 'refuses to rewind', 'INVALID_STATE'],
  'cannot remove a title': [replaceInBody('"title":null', ''), 'keeps a title', '"title":null'],
  'ignores the order': [withoutParameter('order'), 'orders by last activity', 'the order by activity'],
  'searches for the first word alone': [
    withFirstWordOnly,
    'by the words of their titles',
    'conversations found by',
  ],
  'ignores a filter of metadata': [withoutParameter('metadata.paid'), 'by their metadata', 'three values'],
  "ignores a conversation's cursor": [
    withoutParameter('after'),
    'logs of a conversation in pages',
    'after the cursor',
  ],
  "does not resume a conversation's stream": [
    onRequest(({ headers }) => headers.delete('last-event-id')),
    'streams a conversation',
    "next frame's id",
  ],
  'takes the cursor of another conversation': [
    withoutParameter('after'),
    'refuses a cursor that names',
    'VALIDATION_ERROR',
  ],
  'ignores a check that it cannot run': [
    replaceInBody('"check":{"command":"true"}', ''),
    'HTTP-10',
    'CAPABILITY_UNSUPPORTED',
  ],
  'shows the password of a clone': [
    onJson((text) => text.replace('//git.test', '//me:secret@git.test')),
    'was cloned from',
    'without credentials',
  ],
};

/** The same, for servers that run checks and setup. */
const BROKEN_COMMANDS: typeof BROKEN = {
  'ignores a check': [replaceInBody(/"check":{.*?}/, ''), 'runs a check after', 'events of a checked turn'],
  'succeeds though its check failed': [
    onStream((text) => text.replace('"passed":true', '"passed":false')),
    'runs a check after',
    'CHK-3',
  ],
  "loses a check's standard error": [
    replaceInBody('>&2', '>/dev/null'),
    'fails with its check',
    'both outputs',
  ],
  'discards the files after a failed check': [
    replaceInBody('> left', '> /dev/null'),
    'fails with its check',
    'needs those files',
  ],
  'checks only once': [replaceInBody(/,"maxAttempts":\d+/, ''), 'up to maxAttempts', 'the checks'],
  'checks once too often': [
    replaceInBody('"maxAttempts":2', '"maxAttempts":3'),
    'up to maxAttempts',
    'when two may fail',
  ],
  "keeps a check's output from the agent": [
    onReplies((text) => text.replace(/\\ntried x+\./g, '')),
    'up to maxAttempts',
    'the agent repeats',
  ],
  "lets a check outlast the execution's time": [
    replaceInBody(/"limits".*3600/, '"check":{"command":"true'),
    'stops a check',
    'the limit and the check',
  ],
  'takes an unknown environment': [withoutField('environmentId'), 'does not have', 'NOT_FOUND'],
  'forgets the environment': [
    withoutField('environmentId'),
    'sets a workspace up',
    "conversation's environment",
  ],
  'misnumbers the commands of setup': [
    onStream((text) => text.replaceAll('"step":2', '"step":3')),
    'sets a workspace up',
    'the order of the events',
  ],
  'starts the turn after a failed setup': [
    replaceInBody('"bad"', '"good"'),
    'whose setup fails',
    'SETUP_FAILED',
  ],
  'goes on with setup after a failure': [
    onStream((text) => text.replace('"step":1,"exitCode":0', '"step":1,"exitCode":1')),
    'whose setup fails',
    'its first failure',
  ],
};

test.each(Object.entries({ ...BROKEN, ...BROKEN_COMMANDS }))(
  'the suite catches a server that %s',
  async (name, [fault, only, expected]) => {
    const { runtime, app } = referenceServer(name in BROKEN_COMMANDS ? withCommands() : {});
    onTestFinished(() => runtime.close());
    const fetch = fault(async (request) => app.fetch(request));
    const { results } = await runSuite(
      serverSuite({ baseUrl: 'http://localhost', ...KEYS, ...FIXTURES, fetch }),
      {
        only,
      },
    );
    expect(results).toMatchObject([
      {
        status: 'failed',
        rules: expect.arrayContaining([expect.stringMatching(/^[A-Z]+-\d+$/)]),
        expected: expect.stringContaining(expected),
        seen: expect.stringMatching(/\S/),
      },
    ]);
  },
);
