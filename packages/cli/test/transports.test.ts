import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

const CONFIG = `
providers:
  parrot:
    type: command
    command: cat
    args: ["{{promptFile}}"]
    lines:
      - { when: { role: bot }, type: text, fields: { text: says } }
  terminal: { enabled: true }
  far: { type: remote, url: "FAR_URL", apiKeyEnv: FAR_KEY, providerId: mock }
`;

test('a config file defines a command, a terminal and a remote, and each runs a turn', async () => {
  const [other, user] = await Promise.all([newUser(), newUser()]);
  const [farKey, apiKey] = ['far', 'near'].map((name) => `${name}-key-of-the-transports-test-0123456789`);
  const far = await other.serve(['--store', 'memory'], { env: { HARNESS_ADMIN_KEY: farKey } });
  const config = await user.write('harness.yaml', CONFIG.replace('FAR_URL', far.url));
  const { url } = await user.serve(['--config', config], {
    env: { HARNESS_ADMIN_KEY: apiKey, FAR_KEY: farKey },
  });
  const client = createClient({ baseUrl: url, apiKey });

  const asked = [];
  const onApproval = ({ title }) => asked.push(title) > 0;
  const script = [
    { approval: { title: 'Go on?' } },
    { artifact: { name: 'a.txt', mediaType: 'text/plain' } },
    { text: 'From afar.' },
  ];
  const executions = [];
  for (const request of [
    {
      providerId: 'parrot',
      input: '{"role":"bot","says":"Hello."}',
      config: { policy: { default: 'allow' } },
    },
    { providerId: 'terminal', input: 'test -t 1 && echo $((6 * 7))' },
    { providerId: 'far', input: 'Go.', config: { options: { script } } },
  ])
    executions.push(await client.run({ ...request, onApproval }));

  expect(executions.map(({ finalOutput, error }) => error ?? finalOutput)).toEqual([
    'Hello.',
    '42\n',
    'From afar.',
  ]);
  // The bundle has the file from which the thread for output schemas starts.
  const structured = { providerId: 'mock', input: '7', config: { outputSchema: { type: 'integer' } } };
  expect((await client.run(structured)).result).toBe(7);
  expect(asked).toEqual(['Run test -t 1 && echo $((6 * 7))', 'Go on?']);
  const { artifacts } = await client.listArtifacts(executions[2].id);
  expect(artifacts).toMatchObject([{ name: 'a.txt', metadata: { remote: { origin: far.url } } }]);
});
