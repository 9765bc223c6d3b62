import type { Config } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { ASK } from './action-cases.ts';
import { type Bench, type ProviderSuiteOptions, uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import { commandLinesWith } from './command-lines.ts';
import { FATAL_WORD, MCP_TOOL, MCP_TRANSPORTS, startMcpServer, type TestMcpServer } from './mcp-server.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import type { Transcript } from './transcript.ts';

type Transport = (typeof MCP_TRANSPORTS)[number];

/** Harnesses rewrite a hyphen, or split at an underscore, when they name a tool. */
const SERVER = 'word-list_1';
const CALL_NAME = `mcp__${SERVER}__${MCP_TOOL}`;
const INPUT = { word: 'harness' };

export const mcpCases: ProviderCase[] = [
  ...MCP_TRANSPORTS.map((transport) =>
    providerCase({
      name: `calls an MCP server over ${transport}`,
      rules: ['PRV-31', 'PRV-32'],
      proves: 'extension.mcp',
      methods: ['callMcp'],
      skip: (options) =>
        transportsOf(options).includes(transport) ? undefined : `Its mcpTransports lack ${transport}.`,
      async run(bench, driver) {
        const { chat, server, answer } = await setUp(bench);
        const secret = uniqueWord();
        const config = { mcpServers: { [SERVER]: server.definition(transport, secret) } };
        const turn = await chat.succeed(driver.callMcp(SERVER, MCP_TOOL, INPUT), { config });
        checkEqual(server.calls, [{ input: INPUT, secret }], 'the calls that the server got');
        const { finalOutput } = turn.execution;
        check(finalOutput?.includes(answer), "the server's answer in the reply", finalOutput);
        const { name, input, status, output } = turn.onlyCall('mcp');
        checkEqual(
          { name, input, status },
          { name: CALL_NAME, input: INPUT, status: 'succeeded' },
          'the call',
        );
        check(output?.includes(answer), "the server's answer in the output of the call", output);
        checkHidden(turn, secret);
        checkEqual(await commandLinesWith(secret), [], 'the command lines that hold the secret');
      },
    }),
  ),
  providerCase({
    name: 'starts a stdio MCP server in its cwd, and again after a crash',
    rules: ['PRV-43'],
    given: ['extension.mcp'],
    methods: ['callMcp'],
    skip: (options) =>
      options.provider.settings?.mcpCwd && transportsOf(options).includes('stdio')
        ? undefined
        : 'It does not set mcpCwd.',
    async run(bench, driver) {
      const { chat, server, answer } = await setUp(bench);
      const workspace = await chat.workspace();
      const cwd = `${uniqueWord()} folder`;
      await workspace.addNamed({ [`${cwd}/file`]: '' });
      const config = {
        mcpServers: { [SERVER]: { ...server.definition('stdio', uniqueWord()), cwd } },
      } as Config;
      await chat.run(driver.callMcp(SERVER, MCP_TOOL, { word: FATAL_WORD }), { config });
      const { finalOutput } = (await chat.succeed(driver.callMcp(SERVER, MCP_TOOL, INPUT), { config }))
        .execution;
      check(finalOutput?.includes(answer), "the server's answer in the turn after its crash", finalOutput);
      checkEqual(server.folder(), workspace.pathOf(cwd), 'the folder that the server ran in');
    },
  }),
  providerCase({
    name: 'holds an MCP call for the policy',
    rules: ['PRV-33'],
    given: ['extension.mcp', 'action.approval'],
    methods: ['callMcp'],
    async run(bench, driver) {
      const { chat, server } = await setUp(bench);
      const mcpServers = { [SERVER]: server.definition(transportsOf(bench)[0] ?? 'http', uniqueWord()) };
      const task = driver.callMcp(SERVER, MCP_TOOL, INPUT);
      const asked = await chat.succeed(task, {
        config: { ...ASK, mcpServers },
        respond() {
          checkEqual(server.calls, [], 'the calls that the server got while the approval is pending');
          return { approved: true };
        },
      });
      checkEqual(asked.all('action.required').length, 1, 'the number of approvals');
      checkEqual(server.calls.splice(0).length, 1, 'the number of calls after the approval');
      const policy: Config['policy'] = {
        default: 'allow',
        rules: [{ kind: 'mcp', match: CALL_NAME, decision: 'deny' }],
      };
      const denied = await chat.succeed(task, { config: { policy, mcpServers } });
      checkEqual(server.calls, [], 'the calls that the server got after the denial');
      checkEqual(denied.onlyCall('mcp').status, 'denied', 'the status of the call');
    },
  }),
  providerCase({
    name: 'expands no variable in the secret of an MCP server',
    rules: ['PRV-32'],
    given: ['extension.mcp'],
    methods: ['callMcp'],
    async run(bench, driver) {
      for (const transport of transportsOf(bench)) {
        const { chat, server } = await setUp(bench);
        const secret = `${uniqueWord()} $HOME \${HOME} {env:HOME}`;
        const config = { mcpServers: { [SERVER]: server.definition(transport, secret) } };
        const { execution } = await chat.run(driver.callMcp(SERVER, MCP_TOOL, INPUT), { config });
        const refused = execution.error?.message.includes(SERVER);
        checkEqual(server.calls, refused ? [] : [{ input: INPUT, secret }], `the calls over ${transport}`);
      }
    },
  }),
  providerCase({
    name: 'names an MCP server that it cannot reach',
    rules: ['PRV-34'],
    given: ['extension.mcp'],
    async run(bench, driver) {
      for (const transport of transportsOf(bench)) {
        const { chat, server } = await setUp(bench);
        const secret = uniqueWord();
        const working = server.definition(transport, secret);
        const broken =
          'url' in working
            ? { ...working, url: `${working.url}/missing?key=${secret}` }
            : {
                ...working,
                command: process.execPath,
                args: ['-e', 'console.error(process.env.SUITE_WORD); process.exit(1)'],
              };
        const turn = await chat.run(driver.say('Hello.'), { config: { mcpServers: { [SERVER]: broken } } });
        turn.checkState('failed');
        const { error } = turn.execution;
        check(error?.message.includes(SERVER), `an error that names the ${transport} server`, error);
        checkHidden(turn, secret);
      }
    },
  }),
];

function transportsOf({ provider }: ProviderSuiteOptions): readonly Transport[] {
  return provider.settings?.mcpTransports ?? MCP_TRANSPORTS;
}

async function setUp(bench: Bench): Promise<{ chat: Chat; server: TestMcpServer; answer: string }> {
  const answer = uniqueWord();
  const server = await startMcpServer(answer);
  bench.defer(server.close);
  return { chat: await Chat.start(bench), server, answer };
}

function checkHidden({ execution, events }: Transcript, secret: string): void {
  const telling = [execution, ...events].filter((each) => JSON.stringify(each).includes(secret));
  checkEqual(telling, [], 'the events that hold the secret');
}
