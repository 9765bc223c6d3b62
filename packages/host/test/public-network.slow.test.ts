import { dirname } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { PROXY_USER, PUBLIC } from './network-lab/hosts.ts';
import { NPM, openLab } from './network-lab/lab.ts';
import { skipWithoutSandbox } from './sandbox-support.ts';

await skipWithoutSandbox();
beforeEach(({ skip }) => skip(process.getuid() !== 0, 'only root can make the namespace of these tests'));

const NOBODY = 65534;
const REFUSED = expect.stringMatching(
  /Refused by sandbox\.network: .* The operator can add .* to that setting/,
);
const PROXY = `http://${PROXY_USER.replace('@', '%40')}@127.0.0.1:3128`;
const readable = [dirname(dirname(NPM))];

const get = (host) => `curl -sSg http://${host}/`;
/** Each prints `quince` last if it has worked. */
const toolsFor = (host) => [
  `curl -sSv https://${host}/quince.git/HEAD && echo quince`,
  `mkdir npm-${host} && cd npm-${host} && node ${NPM} install --prefix . --no-audit --no-update-notifier --fetch-retries 0 --registry https://${host} quince && ls node_modules`,
  `python3 -m pip download --retries 1 --disable-pip-version-check -d pip-${host} -i https://${host}/simple quince`,
  `git clone -q https://${host}/quince.git git-${host} && echo quince`,
];
const WORKED = Array(4).fill(expect.stringMatching(/(^|\n)(Successfully downloaded )?quince$/));

test.for([0, NOBODY])('public addresses alone are reached, judged once resolved (uid %i)', async (uid) => {
  const run = await openLab(uid);
  const open = { 'public.test': PUBLIC, [PUBLIC]: PUBLIC, 'both.test': PUBLIC, 'six.test': '2a00:1::5' };
  const closed = [
    ...['private.test', 'loop.test', 'own.test', 'mapped.test', 'nat64.test', 'unique.test', 'registry'],
    ...['10.0.0.5', '12.0.0.1', '[::ffff:10.0.0.5]', '[64:ff9b::a00:5]', '[fd00:1::5]'],
  ];
  const { outputs, refusals } = await run({
    commands: [
      ...[...Object.keys(open), 'pinned.test', ...closed, 'absent.test'].map(get),
      ...[PUBLIC, '127.0.0.1'].map((host) => `curl -s --noproxy '*' http://${host}/; echo $?`),
      'getent ahosts both.test private.test absent.test | cut -d" " -f1 | uniq',
    ],
    urls: ['https://public.test/mcp', 'https://private.test/mcp'],
  });
  expect(outputs).toEqual([
    ...Object.values(open),
    '11.0.0.7',
    ...closed.map(() => REFUSED),
    expect.stringContaining('absent.test was not found'),
    ...['7', '7'],
    PUBLIC,
  ]);
  expect(refusals).toEqual([null, REFUSED]);
});

test('the operator opens private hosts by name, by wildcard and by address', async () => {
  const run = await openLab();
  const { outputs } = await run({
    network: ['public', 'private.test', 'registry:80', '*.corp.test', '[fd00:1::5]', 'loop.test'],
    commands: [
      'public.test',
      'private.test',
      'registry',
      'a.corp.test',
      'unique.test',
      'loop.test',
      '10.0.0.5',
    ].map(get),
  });
  expect(outputs).toEqual([PUBLIC, '10.0.0.5', '10.0.0.7', '10.0.0.6', 'fd00:1::5', REFUSED, REFUSED]);
});

test("curl, npm, pip, git and Node's fetch work, and each names the setting when it is refused", async () => {
  const run = await openLab();
  const fetches = `node --no-warnings -e "fetch('https://public.test').then((reply) => reply.text()).then(console.log)"`;
  const { outputs } = await run({
    readable,
    commands: [...toolsFor('public.test'), fetches, ...toolsFor('private.test')],
  });
  expect(outputs).toEqual([...WORKED, PUBLIC, ...Array(4).fill(expect.stringContaining('sandbox.network'))]);
});

test("they work behind the operator's proxy, where only that proxy resolves public names", async () => {
  const run = await openLab();
  const refused = ['private.test', 'both.test', '10.0.0.5', 'far.test:5432', 'db.internal', 'intranet'];
  const { outputs, seenByProxy } = await run({
    readable,
    env: { HTTPS_PROXY: PROXY, HTTP_PROXY: PROXY, NO_PROXY: 'other.test, .pinned.test,11.0.0.0/28' },
    commands: [...toolsFor('far.test'), ...['far.test', 'pinned.test', '11.0.0.9', ...refused].map(get)],
  });
  expect(outputs).toEqual([...WORKED, PUBLIC, '11.0.0.7', '11.0.0.9', ...refused.map(() => REFUSED)]);
  expect(seenByProxy).toEqual(['far.test', 'far.test:443']);

  const socks = await run({
    env: { ALL_PROXY: PROXY.replace('http', 'socks5h').replace('3128', '1080') },
    commands: ['curl -sS https://far.test/', get('far.test')],
  });
  expect(socks).toMatchObject({ outputs: [PUBLIC, PUBLIC], seenByProxy: ['socks far.test'] });
});

test.for(['public', 'open'])("under %s the agent never sees the proxy's password", async (network) => {
  const run = await openLab();
  const commands = [
    'curl -sS https://far.test/',
    get('down.test'),
    'curl -sS http://far.test/missing',
    'curl -sS -X TRACE http://far.test/',
    'curl -sSv https://far.test/; env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -r . ~ "$TMPDIR"',
  ];
  const right = await run({ network, env: { HTTPS_PROXY: PROXY, http_proxy: PROXY }, commands });
  expect(right.outputs.slice(0, 3)).toEqual([
    PUBLIC,
    "The proxy in the server's http_proxy answered 503",
    'absent',
  ]);
  const mistyped = PROXY.replace('corp', 'crop');
  const wrong = await run({ network, env: { HTTPS_PROXY: mistyped, http_proxy: mistyped }, commands });
  expect(wrong.outputs[1]).toBe("The proxy in the server's http_proxy answered 407");
  expect([...right.outputs, ...wrong.outputs].join()).not.toMatch(
    new RegExp(`quince|${btoa(PROXY_USER).slice(8, 20)}`),
  );
});
