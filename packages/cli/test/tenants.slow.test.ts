import { createClient } from '@harness-runtime/sdk';
import { expect, test } from 'vitest';
import { newUser } from './support.ts';

test('a tenant is limited, listed and erased', async () => {
  const user = await newUser();
  const { url } = await user.serve();
  const tenants = (...args) => user.harness(['tenants', ...args]);
  const apiKey = (await user.harness(['keys', 'create', 'backend', '--tenant', 'acme'])).stdout.trim();
  const client = createClient({ baseUrl: url, apiKey });
  await client.run({ providerId: 'mock', input: 'hello' });

  await tenants('set', 'shop', '--concurrency', '4', '--max-cost', '50', '--period', 'day');
  expect(
    JSON.parse((await tenants('set', 'shop', '--max-queued', '0', '--max-tokens', '9', '--json')).stdout),
  ).toEqual({
    id: 'shop',
    limits: { concurrency: 4, maxQueued: 0 },
    budget: { maxCostUsd: 50, maxTokens: 9, period: 'day' },
  });
  const [listed, unconfirmed] = await Promise.all([tenants('list'), tenants('erase', 'acme')]);
  expect(listed.stdout).toMatch(/\nacme( +-){5}\nshop +4 +0 +- +- +\$50 and 9 tokens a day\n$/);
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await client.listConversations()).conversations).toHaveLength(1);

  expect(await tenants('erase', 'acme', '--yes')).toMatchObject({
    code: 0,
    stdout: 'Erased the tenant acme.\n',
  });
  await expect(client.listConversations()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  expect((await tenants('erasures')).stdout).toMatch(/\nera_\w+ +acme +erased +\S+ +admin/);
}, 60_000);
