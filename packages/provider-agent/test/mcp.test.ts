// biome-ignore-all lint/suspicious/noTemplateCurlyInString: .mcp.json writes its variables so.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, codesOf, setUp } from './support.ts';

const LONG_NAME = `where_${'x'.repeat(70)}`;
const MCP_SERVER = `console.log('Starting.');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = (outcome) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  const serverInfo = { name: 'test', version: '1' };
  const tools = ['say.no', 'die', '${LONG_NAME}'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  if (method === 'initialize') reply({ result: { ...params, capabilities: { tools: {} }, serverInfo } });
  if (method === 'tools/list') reply({ result: { tools } });
  if (params?.name === 'say.no') reply({ error: { code: 1, message: 'Bad key ' + process.env.KEY } });
  if (params?.name === 'die') process.exit(1);
  if (params?.name === '${LONG_NAME}') reply({ result: { content: [{ type: 'text', text: process.cwd() }] } });
});`;

test('a server runs in its cwd, is started again after a crash, and keeps odd names and its secrets', async () => {
  const { run, lastRequest, workspace } = await setUp({
    files: { 'tools/a.txt': '' },
    modelLimits: { toolNameLength: 64 },
  });
  const env = { KEY: 'open-sesame' };
  const config = {
    mcpServers: { own: { command: process.execPath, args: ['-e', MCP_SERVER], env, cwd: 'tools' } },
  };
  await run('Hello.', { config });
  const offered = (start) =>
    lastRequest().tools.find((tool) => tool.function.name.startsWith(start)).function.name;
  const steps = ['die', 'where', 'say_no'].map((name) => call(offered(`mcp__own__${name}`)));
  expect((await run(steps, { config })).calls).toMatchObject([
    { name: 'mcp__own__die', status: 'failed' },
    { name: `mcp__own__${LONG_NAME}`, status: 'succeeded', output: join(workspace, 'tools') },
    { name: 'mcp__own__say.no', status: 'failed', output: 'Bad key [hidden]' },
  ]);
});

test("the project's .mcp.json loads only with trust, and a server that cannot start is named", async () => {
  const mcpServers = {
    own: { command: 'sh', args: ['server.sh', '${WORD}', '${OTHER:-two}'], disabledTools: ['dro*'] },
    absent: { command: 'no-such-program' },
    off: { command: 'no-such-program', disabled: true },
    nosy: { command: 'x', env: { KEY: '{file:server.sh}' } },
    keyless: { url: 'http://127.0.0.1:1/${HOME}' },
  };
  const server = `echo "$@" > started.txt
while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\\([0-9]*\\).*/\\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"t","version":"1"}}' ;;
    *tools/list*) result='{"tools":[{"name":"ping","inputSchema":{"type":"object"}},{"name":"drop","inputSchema":{"type":"object"}}]}' ;;
    *) result='{"content":[]}' ;;
  esac
  [ -z "$id" ] || echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":$id,\\"result\\":$result}"
done`;
  const { run, read, lastRequest } = await setUp({
    files: { '.mcp.json': `\uFEFF// ours\n${JSON.stringify({ mcpServers })}`, 'server.sh': server },
    env: { WORD: 'one' },
  });
  expect([codesOf(await run('Hello.')), codesOf(await run('Hello.'))]).toEqual([['WORKSPACE_UNTRUSTED'], []]);
  await expect(read('started.txt')).rejects.toThrow('ENOENT');

  const config = { trustWorkspace: true, policy: { default: 'deny' } };
  const { calls, all } = await run([call('mcp__own__ping')], { config });
  expect([await read('started.txt'), calls[0].status]).toEqual(['one two\n', 'denied']);
  expect(JSON.stringify(lastRequest().tools).match(/mcp__\w+/g)).toEqual(['mcp__own__ping']);
  expect(all('notice').map(({ message }) => message)).toEqual([
    expect.stringMatching(/nosy\.env\.KEY names a file that cannot be read/),
    expect.stringMatching(/^\.mcp\.json: mcpServers\.keyless\.url needs the environment variable HOME/),
    expect.stringContaining('could not start the MCP server "absent"'),
    expect.stringContaining('The policy denied'),
  ]);
});
