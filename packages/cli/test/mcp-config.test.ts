// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables of MCP config files.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readMcpConfig } from '../src/config/mcp-file.ts';

const env = { TOKEN: 'secret', API_KEY: 'key', EMPTY: '' };

async function read(text, name = 'mcp.json', others = {}) {
  const root = await mkdtemp(join(tmpdir(), 'mcp-config-'));
  onTestFinished(() => rm(root, { recursive: true }));
  const content = typeof text === 'string' ? text : JSON.stringify(text, null, '\t');
  for (const [path, each] of Object.entries({ [name]: content, ...others })) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), each);
  }
  return { root, ...(await readMcpConfig(join(root, name), { workspace: join(root, 'app'), env })) };
}

const files = { command: 'npx', args: ['--stdio', '--read-only'], env: {} };

test.each([
  [
    'comments',
    '{"mcpServers": {"files": {"command": "npx", "args": [\n"--stdio", // note\n"--read-only", /* x */\n],}}}',
  ],
  ['a leading comment, a BOM and CRLF', `\uFEFF// mine\r\n${JSON.stringify({ mcpServers: { files } })}\r\n`],
  [
    'no outer braces',
    '"mcpServers": {"files": {"command": "npx", "args": ["--stdio", // note\n"--read-only"]}}',
  ],
  ['no wrapper', { files }],
  ["Claude Desktop's further keys", { globalShortcut: '', preferences: { a: 1 }, mcpServers: { files } }],
  ['VS Code', { inputs: [], servers: { files: { type: 'stdio', gallery: true, ...files } } }],
  ["VS Code's settings", { 'editor.tabSize': 2, mcp: { servers: { files } } }],
  ['Cursor', { mcpServers: { files: { command: 'npx --stdio --read-only' } } }],
  [
    'Cline',
    { mcpServers: { files: { ...files, autoApprove: [], disabled: false }, off: { disabled: true } } },
  ],
  ['Copilot', { mcpServers: { files: { ...files, type: 'local', tools: ['*'] } } }],
  [
    'OpenCode',
    { $schema: 'x', mcp: { files: { type: 'local', command: ['npx', ...files.args], enabled: true } } },
  ],
  ['Zed', { context_servers: { files: { source: 'custom', ...files } } }],
  ['YAML', 'mcpServers:\n  files: {command: npx, args: [--stdio, --read-only]} # note\n'],
])('an MCP config gives the same server: %s', async (_, text) => {
  const { servers, warnings } = await read(text);
  expect(Object.keys(servers)).toEqual(['files']);
  expect(servers.files).toMatchObject(files);
  expect(warnings).toEqual([]);
});

test("Codex's config.toml is read, with the variables that it names", async () => {
  const { servers, rules } = await read(
    `model = "x"
[mcp_servers.docs]
url = "https://example.com/mcp"
bearer_token_env_var = "TOKEN"
env_http_headers = { X-Key = "API_KEY" }
disabled_tools = ["delete"]
[mcp_servers.local]
command = "server"
env_vars = ["TOKEN", "UNSET"]`,
    'config.toml',
  );
  expect(servers).toEqual({
    docs: {
      type: 'http',
      url: 'https://example.com/mcp',
      headers: { Authorization: 'Bearer secret', 'X-Key': 'key' },
    },
    local: { command: 'server', args: [], env: { TOKEN: 'secret' } },
  });
  expect(rules).toEqual([{ kind: 'mcp', match: 'mcp__docs__delete', decision: 'deny' }]);
});

test('variables are filled in as each tool writes them', async () => {
  const server = {
    command: '~/bin/server',
    args: ['${workspaceFolder}/data', '${OWN}', '${UNSET:-a}${EMPTY:-b}${EMPTY}', 8080, '$1'],
    cwd: '${userHome}',
    envFile: '${workspaceFolder}/.env',
    env: {
      A: '${TOKEN}',
      B: '${env:TOKEN}',
      C: '{env:TOKEN}',
      D: '$TOKEN',
      E: '${input:api-key}',
      OWN: 'pa$SWORD',
      N: null,
    },
  };
  const { root, servers } = await read({ servers: { server } }, '.vscode/mcp.json', {
    '.env': '\uFEFFF="from file"\r\nA=old',
  });
  expect(servers.server).toEqual({
    command: `${homedir()}/bin/server`,
    args: [`${root}/data`, '${OWN}', 'ab', '8080', '$1'],
    cwd: homedir(),
    env: { A: 'secret', B: 'secret', C: 'secret', D: 'secret', E: 'key', F: 'from file', OWN: 'pa$SWORD' },
  });
});

test("Gemini's settings leave servers out, and fill in a bare name anywhere", async () => {
  const server = { command: 'x', args: ['u:$TOKEN@h', '$UNSET/a'] };
  const mcpServers = { a: server, b: server, c: server };
  const settings = { mcpServers, mcp: { allowed: ['a', 'b'], excluded: ['a'] } };
  expect((await read(settings, '.gemini/settings.json')).servers).toEqual({
    b: { command: 'x', args: ['u:secret@h', '$UNSET/a'], env: {} },
  });
});

test("OpenCode's config turns tools off, and takes a value from a file", async () => {
  const server = { type: 'local', command: ['x'], environment: { KEY: '{file:key.txt}' } };
  const config = {
    mcp: { db: server, 'my-docs': server },
    tools: { db_drop: false, db_read: true, 'my-*': false, bash: false },
    permission: { 'db_delete*': 'deny', bash: { '*': 'deny' } },
  };
  const { servers, rules } = await read(config, 'opencode.json', { 'key.txt': '\uFEFFsesame\r\n' });
  expect(servers.db.env).toEqual({ KEY: 'sesame' });
  expect(rules.map(({ match }) => match)).toEqual(['mcp__db__drop', 'mcp__db__delete*', 'mcp__my-docs__*']);
});

test("Claude Code's own file gives the general servers and those of this project", async () => {
  const { servers } = await read(
    {
      mcpServers: { a: { command: 'general' }, b: { command: 'general' } },
      projects: {
        [tmpdir()]: { mcpServers: { b: { command: 'project' } } },
        '/elsewhere': { mcpServers: { c: { command: 'other' } } },
      },
    },
    '.claude.json',
  );
  expect(Object.values(servers).map(({ command }) => command)).toEqual(['general', 'project']);
});

test('names become what a model API takes, and transports are told as at home', async () => {
  const { servers } = await read({
    mcpServers: {
      'a.b': { url: 'https://example.com/sse' },
      'a b': { httpUrl: 'https://example.com/sse' },
      'github.com/modelcontextprotocol/servers/filesystem': {
        type: 'streamableHttp',
        serverUrl: 'https://example.com/a//b',
      },
    },
  });
  expect(servers).toMatchObject({
    a_b: { type: 'sse' },
    a_b_2: { type: 'http' },
    ntextprotocol_servers_filesystem: { type: 'http', url: 'https://example.com/a//b' },
  });
});

test('a key with no effect is named, with its line', async () => {
  const { warnings } = await read({
    mcpServers: { files: { command: 'x', timeout: 60, autoApprove: ['read'] } },
  });
  expect(warnings).toEqual([
    expect.stringMatching(/line 5: mcpServers.files.timeout has no effect here\.$/),
    expect.stringMatching(/line 6: mcpServers.files.autoApprove has no effect here: --policy/),
  ]);
});

test.each([
  [
    { s: { command: 'x', env: { A: '${MISSING}' } } },
    'line 5: s.env.A needs the environment variable MISSING',
  ],
  [{ s: { url: 'https://x', headers: { A: '${input:my-pat}' } } }, 'needs the environment variable MY_PAT'],
  [{ s: { command: '${command:pick}' } }, 'holds ${command:pick}'],
  [{ s: { url: 'https://x', oauth: { clientId: 'a' } } }, 's.oauth cannot be honoured'],
  [{ s: { command: 'x', includeTools: ['read'] } }, 's.includeTools cannot be honoured'],
  [{ s: { command: 'x', arg: ['--read-only'] } }, 's.arg is not a known key. The nearest is "args"'],
  [{ s: { command: 'x', envFile: 'absent.env' } }, 's.envFile cannot be read'],
  [{ s: { type: 'ws', url: 'ws://x' } }, 's.type must be stdio, http or sse'],
  [{ mcpServers: { s: {} } }, 'mcpServers.s needs a command or a url'],
  [{ theme: 'dark' }, 'names no MCP server'],
  [{ mcpServers: {}, projects: { '/elsewhere': {} } }, 'names no MCP server for this directory'],
  [{ s: { command: 'x', env: { A: '{file:absent}' } } }, 's.env.A names a file that cannot be read'],
  [
    '{"s": {"command": "x",\n"args": [“secret”]}}',
    /line 2: not valid JSON: text must stand in straight double quotes\.$/,
  ],
  ['{"s": {"command": "x",\n"args": ["a"\n"b"]}}', 'line 3: not valid JSON'],
  ['s: {command: x, args: [0x1F]}', 's.args.0 must be text'],
])('what cannot be honoured is refused by its key: %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('no secret goes on the command line of a server that fills it in by itself', async () => {
  const headers = ['--header', 'A:${OWN}', '--header', 'B: Bearer ${TOKEN}'];
  const { servers } = await read({
    headed: { command: 'npx', args: ['mcp-remote', 'https://x/${API_KEY}', ...headers], env: { OWN: 'own' } },
    other: { command: 'x', args: ['--header', '${TOKEN}'], env: { TOKEN: '${TOKEN}' } },
  });
  expect(servers.headed).toMatchObject({
    args: ['mcp-remote', 'https://x/key', ...headers],
    env: { OWN: 'own', TOKEN: 'secret' },
  });
  expect(servers.other.args).toEqual(['--header', 'secret']);
});
