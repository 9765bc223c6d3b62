import type { Decision, Json, Policy, ToolKind } from '@harness-runtime/protocol';
import { checkEqual } from '../../check.ts';
import type { Api } from '../api.ts';
import { openStream } from '../event-stream.ts';
import { dataOf, finish, respond, start } from '../executions.ts';
import { serverCase } from '../server-case.ts';

type Tool = { name: string; kind: ToolKind; input: Json };
type Rule = NonNullable<Policy['rules']>[number];

// The mock runs nothing, but every command here is harmless in case a faulty one does.
const run = (command: Json): Tool => ({ name: 'shell', kind: 'execute', input: { command } });
const read = (path: string): Tool => ({ name: 'read', kind: 'read', input: { path } });
const edit = (...paths: string[]): Tool => ({ name: 'edit', kind: 'edit', input: { paths } });
const get = (url: string): Tool => ({ name: 'fetch', kind: 'fetch', input: { url } });
const use = (name: string): Tool => ({ name, kind: 'mcp', input: {} });
const rule = (decision: Decision, kind?: ToolKind, match?: string): Rule => ({ decision, kind, match });

/** Makes each call under the policy, and tells its decision from what the log shows. */
async function checkDecisions(
  api: Api,
  policy: Policy,
  wanted: { [Each in Decision]?: Tool[] },
): Promise<void> {
  const calls = Object.entries(wanted).flatMap(([decision, tools]) =>
    tools.map((tool) => ({ decision, tool })),
  );
  const script = calls.map(({ tool }) => ({ tool }));
  const { id } = await start(api, { script, config: { policy } });
  const stream = await openStream(api, id);
  const asked = new Set<string>();
  for (let event = await stream.next(); event; event = await stream.next()) {
    if (event.type !== 'action.required' || event.data.kind !== 'approval') continue;
    asked.add(event.data.payload.callId);
    await respond(api, event.data, { approved: false });
  }
  const { execution, events } = await finish(api, { id, stream });
  checkEqual(execution.state, 'succeeded', 'the state');
  const decisions = dataOf(events, 'tool.completed').map(({ callId, status }) => {
    if (status === 'denied') return asked.has(callId) ? 'ask' : 'deny';
    return status === 'succeeded' && !asked.has(callId) ? 'allow' : status;
  });
  for (const [index, { decision, tool }] of calls.entries()) {
    checkEqual(
      decisions[index],
      decision,
      `the decision on ${JSON.stringify(tool)} under ${JSON.stringify(policy)}`,
    );
  }
}

export const policyCases = [
  serverCase(
    'allows, asks or denies by default, and allows reads inside',
    ['POL-1', 'POL-3'],
    async (api) => {
      const inside = [read('src/a.ts')];
      const others = [run('true'), edit('a.ts'), get('https://a.test/'), use('tool'), read('/outside/a')];
      await checkDecisions(api, {}, { allow: inside, ask: others });
      await checkDecisions(api, { default: 'deny' }, { allow: inside, deny: others });
      await checkDecisions(api, { default: 'allow' }, { allow: [...inside, ...others] });
      await checkDecisions(api, { rules: [rule('deny', 'read')] }, { deny: inside, ask: [run('true')] });
    },
  ),

  serverCase('takes the strictest rule and the strictest subject', ['POL-2'], async (api) => {
    const rules = [rule('allow', 'edit'), rule('ask', 'edit', 'src/*'), rule('deny', undefined, '*.lock')];
    for (const ordered of [rules, rules.toReversed()]) {
      await checkDecisions(
        api,
        { default: 'deny', rules: ordered },
        {
          allow: [edit('a.md', 'b.md')],
          ask: [edit('src/a.ts'), edit('a.md', 'src/a.ts')],
          deny: [edit('src/a.lock'), edit('a.md', 'a.lock', 'src/a.ts'), read('a.lock'), run('true')],
        },
      );
    }
  }),

  serverCase('does not just allow a call that hides its subject', ['POL-4'], async (api) => {
    const rules = [rule('deny', 'execute', 'date*'), rule('deny', 'fetch', 'https://a.test')];
    await checkDecisions(
      api,
      { default: 'allow', rules },
      {
        allow: [edit()],
        ask: [run(['date']), { ...run(''), input: {} }, get('no host')],
      },
    );
    await checkDecisions(
      api,
      { default: 'allow', rules: [rule('deny', 'fetch', 'https://a.test'), rule('deny', 'read', 'a')] },
      {
        ask: [{ ...get(''), input: { url: ['https://b.test/', 'file:///x'] } }],
        deny: [{ ...read(''), input: { path: 'a', paths: [1] } }],
      },
    );
    const broad = [rule('allow', undefined, '*'), rule('allow', 'edit')];
    await checkDecisions(
      api,
      { default: 'deny', rules: broad },
      {
        allow: [edit()],
        deny: [run(null), { ...read(''), input: {} }],
      },
    );
  }),

  serverCase('matches globs against the whole subject', ['POL-5'], async (api) => {
    const rules = ['docs_*', 'v?', 'a.[bc]', '**/leaf'].map((glob) => rule('allow', 'mcp', glob));
    await checkDecisions(
      api,
      { default: 'deny', rules },
      {
        allow: ['docs_', 'docs_a/b', 'docs_a\nb', 'v1', 'a.[bc]', 'leaf', 'x/y/leaf'].map(use),
        deny: ['my_docs_a', 'DOCS_a', 'v', 'v12', 'a.b', 'aX[bc]', 'xleaf', 'leaf/x'].map(use),
      },
    );
  }),

  serverCase('allows a compound command only when each part is allowed', ['POL-6'], async (api) => {
    const rules = ['echo *', 'tail', 'true * | head'].map((glob) => rule('allow', 'execute', glob));
    const plain = [' echo a ', 'echo "a; b"', "echo '$(a)'", 'echo a\\;b', 'true a | head'];
    const joined = ['echo a 2>&1 | tail', 'echo a && echo "$(echo b)" > /dev/null'];
    const compound = [
      ...[';', ' &&', ' ||', ' |', ' &', '\n'].map((operator) => `echo a${operator} date`),
      ...['$(date)', '`date`', '"$(date)"', '$HOME', '<(date)'].map((rest) => `echo ${rest}`),
      'echo \\"; date; echo \\"',
      "echo 'a\\'; date",
      "echo # '\ndate\n'",
      'true a | date | head',
      'A=1 echo a',
    ];
    await checkDecisions(
      api,
      { default: 'deny', rules },
      { allow: [...plain, ...joined].map(run), deny: compound.map(run) },
    );
  }),

  serverCase('judges a redirection as a read or an edit', ['POL-11'], async (api) => {
    const rules = [
      rule('allow', 'execute', 'true'),
      rule('allow', 'edit', '*.log'),
      rule('deny', undefined, '*.key'),
    ];
    await checkDecisions(
      api,
      { rules },
      {
        allow: ['true > a.log', 'true < a.txt'].map(run),
        ask: [run('true >> a.txt')],
        deny: ['true > a.key 2>&1', 'true < a.key 2>&1'].map(run),
      },
    );
  }),

  serverCase('does not just allow a command that it cannot read', ['POL-12'], async (api) => {
    const unparsed = ['echo "a', 'echo a\r date'].map(run);
    await checkDecisions(
      api,
      { default: 'deny', rules: [rule('allow', 'execute', '*')] },
      { deny: unparsed },
    );
    await checkDecisions(
      api,
      { default: 'allow', rules: [rule('deny', 'execute', 'uname -a')] },
      {
        allow: [run('echo $A')],
        ask: [...unparsed, ...['$A -a', 'uname $A', 'echo true | sh'].map(run)],
      },
    );
  }),

  serverCase('keeps an allow glob to commands inside the workspace', ['POL-10'], async (api) => {
    const within = (cwd: Json): Tool => ({ ...run(''), input: { command: 'true', cwd } });
    await checkDecisions(
      api,
      { default: 'deny', rules: [rule('allow', 'execute', 'true')] },
      { allow: ['.', 'src'].map(within), deny: ['/', 'src/../..', 1, null].map(within) },
    );
  }),

  serverCase('applies a restricting rule to each part of a command', ['POL-7'], async (api) => {
    const hidden = [
      'true && date -u',
      'true\ndate -u',
      'echo $(date -u)',
      'TZ=UTC env /bin/date -u',
      '"da"te  -u',
      '/usr/bin/env -u TZ nice -n 1 date -u',
      '2>/dev/null timeout 5 date -u',
      'sh -c "date -u"',
      'git -C . version',
    ];
    await checkDecisions(
      api,
      { default: 'allow', rules: ['date *', 'git version*'].map((glob) => rule('deny', 'execute', glob)) },
      {
        allow: [run('echo date -u'), run('true; true')],
        deny: ['date -u', ...hidden].map(run),
      },
    );
  }),

  serverCase('judges a path in its resolved form', ['POL-8', 'POL-3'], async (api) => {
    const rules = [
      rule('allow', 'edit', 'src/*'),
      rule('allow', 'read', '*'),
      rule('allow', 'read', '/outside/open/*'),
      rule('deny', 'read', '**/.env'),
    ];
    await checkDecisions(
      api,
      { rules },
      {
        allow: [edit('./src//a.ts'), edit('b/../src/a.ts'), read('/outside/open/a')],
        ask: [edit('src/../a.ts'), ...['a/../../b', '~/a', 'C:/a', '/outside/open/../a'].map(read)],
        deny: [read('.env'), read('a/./.env')],
      },
    );
  }),

  serverCase('keeps a wildcard in a host from reaching into the path', ['POL-9'], async (api) => {
    const rules = [
      rule('allow', 'fetch', 'https://*.a.test/*'),
      rule('allow', 'fetch', 'https://b.test'),
      rule('deny', 'fetch', 'https://private.a.test'),
    ];
    await checkDecisions(
      api,
      { rules },
      {
        allow: ['https://x.a.test/p?q', 'HTTPS://X.A.TEST:443', 'https://b.test/p'].map(get),
        ask: ['https://c.test/x.a.test/', 'https://b.test@c.test/', 'https://b.test.c.test/'].map(get),
        deny: ['https://user@PRIVATE.a.test/p', 'https://private.a.test./', 'http://private.a.test'].map(get),
      },
    );
  }),

  serverCase("applies a restricting rule to a tool's other spellings", ['POL-13'], async (api) => {
    await checkDecisions(
      api,
      { default: 'allow', rules: [rule('deny', 'mcp', 'mcp__a__mail.send')] },
      { allow: [use('mcp__a__mail_read')], deny: ['mcp__a__mail_send', 'mcp__a__Mail-send'].map(use) },
    );
  }),

  serverCase('does not just allow a search that could show a restricted file', ['POL-14'], async (api) => {
    const search = (input: Json): Tool => ({ name: 'grep', kind: 'read', input });
    await checkDecisions(
      api,
      { rules: [rule('deny', 'read', '.env')] },
      {
        allow: [search({ path: 'src' })],
        ask: [search({ path: '.' })],
        deny: [search({ path: '.', glob: '.env' })],
      },
    );
  }),

  serverCase('does not let the size of a call hide it from a rule', ['POL-15'], async (api) => {
    await checkDecisions(
      api,
      { default: 'allow', rules: [rule('deny', 'execute', 'date *')] },
      { deny: [run(`${'true;'.repeat(30_000)} date -u`)] },
    );
  }),
];
