import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { draftOf, parsePairs, requestOf } from '../src/settings/profiles/draft.ts';
import { skillOfFolder } from '../src/settings/profiles/skill-files.ts';
import { asCurl, asTypeScript } from '../src/settings/request-code.ts';
import { costOf } from '../src/settings/usage/figures.ts';

const BASE = 'http://127.0.0.1:4310';
const AWKWARD = `it's "$(echo ran)" \`echo ran\` $\{HOME} !! \\ \n\u001b[2J\u009b\u202e\u2028 */ 🙂`;

test.each([undefined, 'conv_1'])(
  'copied code sends the text as it was typed (conversation %s)',
  async (id) => {
    const request = { conversationId: id, providerId: 'mock', input: AWKWARD, idempotencyKey: 'once' };
    const expected = { conversationId: id ?? 'conv_new', providerId: 'mock', input: AWKWARD };

    const curl = `curl() { case $2 in */conversations) echo '{"id":"conv_new"}';; *) printf %s "$8";; esac; }`;
    const script = asCurl(request, BASE);
    expect(script).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(execFileSync('sh', ['-c', `${curl}\n${script}`], { encoding: 'utf8' }))).toEqual(
      expected,
    );

    const sent = [];
    const client = { createConversation: () => ({ id: 'conv_new' }), run: (options) => sent.push(options) };
    const body = asTypeScript(request, BASE).replace(/^import .*/, '');
    await new (async () => {}).constructor('createClient', 'console', body)(() => client, { log() {} });
    expect(sent).toEqual([expected]);
  },
);

test('copied code holds no secret', () => {
  const request = {
    providerId: 'mock',
    input: 'Go',
    workspace: {
      git: {
        url: 'https://me:SECRET@git.test/a.git',
        credentials: { username: 'SECRET', password: 'SECRET' },
      },
    },
    config: {
      mcpServers: {
        web: { url: 'https://me:SECRET@mcp.test/SECRET?key=SECRET', headers: { authorization: 'SECRET' } },
        local: { command: '/bin/server', args: ['SECRET'], env: { KEY: 'SECRET' } },
      },
    },
  };
  for (const code of [asCurl(request, BASE), asTypeScript(request, BASE)]) {
    expect(code).not.toContain('SECRET');
    expect(code).toContain('https://mcp.test/REDACTED');
  }
});

test('a profile that is opened and saved keeps every setting', () => {
  const config = {
    model: 'small',
    instructions: ' Review.\n',
    skills: [{ name: 'style' }],
    policy: { default: 'deny', rules: [{ match: 'git *', decision: 'allow' }], timeoutMs: 1001 },
    limits: { maxSteps: 0 },
    fallbacks: [{ providerId: 'codex' }],
    outputSchema: { type: 'object' },
    options: { effort: 'low' },
    tools: [{ name: 'lookup', inputSchema: { type: 'object' } }],
    mode: 'plan',
    effort: 'high',
    check: { command: 'npm test', maxAttempts: 2 },
  };
  const rest = { name: 'Reviewer', providerId: 'mock', environmentId: 'node', metadata: { team: 'a' } };
  const profile = { ...rest, config: { ...config, mcpServers: { web: { type: 'http', url: BASE } } } };
  expect(requestOf(draftOf(profile), profile)).toEqual({
    ...rest,
    config: { ...config, mcpServers: { web: {} } },
  });
  expect(() => requestOf({ ...draftOf(profile), more: '{"skills":[]}' }, profile)).toThrow(
    'field of its own',
  );
  expect(() => parsePairs('a: b\nSECRET', ':')).toThrow('Line 2 must look like name:value.');
});

test('a folder becomes a skill with its bytes intact', async () => {
  const file = (path, content) =>
    Object.assign(new File([content], 'x'), { webkitRelativePath: `any/${path}` });
  const manifest = '---\r\nname: "style"\r\ndescription: x\r\n---\r\n';
  const others = [
    file('bin/run', '#!/bin/sh'),
    file('a.png', new Uint8Array([255, 0])),
    file('.git/config', ''),
  ];
  expect(await skillOfFolder([file('SKILL.md', manifest), ...others])).toEqual({
    name: 'style',
    files: [
      { path: 'SKILL.md', content: manifest },
      { path: 'bin/run', content: '#!/bin/sh', executable: true },
      { path: 'a.png', data: '/wA=' },
    ],
  });
  await expect(skillOfFolder(others)).rejects.toThrow('no SKILL.md');
});

test('an unknown cost is never zero', () => {
  expect([{ costUsd: 0 }, { pricedCostUsd: 2000 }, {}].map(costOf)).toEqual([
    '$0.00',
    'At least $2,000.00',
    'No price',
  ]);
});
