import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { ISSUERS } from '../src/shared/login-tokens.ts';

export async function directoryWith(files) {
  const directory = await mkdtemp(join(tmpdir(), 'login-test-'));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await writeFile(join(directory, path), content);
  }
  return directory;
}

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

function jwt(expiresAt, name) {
  const account = { chatgpt_account_id: 'account', chatgpt_user_id: 'user', chatgpt_plan_type: 'plus' };
  const claims = { exp: Math.floor(expiresAt / 1000), name, 'https://api.openai.com/auth': account };
  return `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`;
}

const byVendor = (vendor, more?) => (expires, refresh) =>
  JSON.stringify({ [vendor]: { type: 'oauth', access: 'first', refresh, expires, ...more } });

/** For each harness: its credential file, and that file's text with a given expiry and refresh token. */
export const SIGN_INS = {
  'claude-code': {
    file: '.claude/.credentials.json',
    text: (expiresAt, refreshToken) =>
      JSON.stringify({
        claudeAiOauth: { accessToken: 'first', refreshToken, expiresAt, scopes: ['user:inference'] },
      }),
  },
  codex: {
    file: '.codex/auth.json',
    text(expiresAt, refresh_token) {
      const token = jwt(expiresAt, 'first');
      const tokens = { id_token: token, access_token: token, refresh_token, account_id: 'account' };
      return JSON.stringify({ auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() });
    },
  },
  pi: { file: '.pi/agent/auth.json', text: byVendor('openai', { clientId: 'issued' }) },
  opencode: { file: '.local/share/opencode/auth.json', text: byVendor('openai') },
};

/** Stands in for every vendor's token server. As theirs do, it takes each refresh token once. */
export async function tokenServer() {
  const state = { requests: [], refreshToken: 'refresh-0', accessToken: '', isDown: false };
  const { url } = await listen(async (request, response) => {
    const body = await text(request);
    const isJson = request.headers['content-type'] === 'application/json';
    const sent = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    state.requests.push(sent);
    if (state.isDown) return response.writeHead(503).end();
    if (sent.grant_type !== 'refresh_token' || sent.refresh_token !== state.refreshToken)
      return response.writeHead(400).end('{"error":"invalid_grant"}');
    state.refreshToken = `refresh-${state.requests.length}`;
    state.accessToken = jwt(Date.now() + 3_600_000, state.refreshToken);
    const { accessToken: access_token, refreshToken: refresh_token } = state;
    response.end(JSON.stringify({ access_token, refresh_token, expires_in: 3600 }));
  });
  vi.stubEnv('no_proxy', '*');
  for (const issuer of Object.values(ISSUERS)) issuer.url = url;
  return state;
}
