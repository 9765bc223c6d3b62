import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { onPhone } from './support.ts';

const button = (within, name) => within.getByRole('button', { name, exact: true });
const link = (within, name) => within.getByRole('link', { name });

/** `look` is called at each screen worth checking, with its name. */
export async function firstRunSteps({ page, client, url, model }, look) {
  expect(page.url()).toBe(`${url}/#/`);
  const harnesses = page.getByRole('region', { name: 'Have a harness' });
  await harnesses.getByRole('listitem').filter({ hasText: 'Claude Code' }).getByText('Ready').waitFor();
  await harnesses.getByText('that can be installed').click();
  await harnesses
    .getByText(/^harness install /)
    .first()
    .waitFor();

  await button(page, 'Add an endpoint').click();
  await page.getByLabel('Base URL').fill(model.url);
  await page.getByLabel('API key').fill('scripted');
  await page.getByLabel('Name (optional)').fill('Scripted');
  await button(page, 'Save and test').click();
  await button(page, 'Test Scripted').click();
  await page.getByText(/^Works/).waitFor();
  await look('first-run');
  const { endpoints } = await client.listEndpoints();
  await client.deleteEndpoint(endpoints.find(({ name }) => name === 'Scripted').id);
}

export async function inboxSteps({ page, client, url }, look) {
  const command = `echo ${'long'.repeat(40)} \u202e; rm -r <b>build</b>`;
  const start = async (step) => {
    const { id: conversationId } = await client.createConversation();
    return client.startExecution({
      conversationId,
      providerId: 'mock',
      input: 'Tidy up',
      config: { options: { script: [step] } },
    });
  };
  const denied = await start({ tool: { name: 'Bash', kind: 'execute', input: { command } } });
  const asked = await start({ input: { title: 'Which branch?' } });
  await page.goto(`${url}/#/inbox`);
  await onPhone(page, async () => {
    await link(page, 'Inbox 2').waitFor();
    const shown = page.getByRole('article', { name: /^Approval/ }).locator('pre');
    expect(await shown.textContent()).toBe(command.replace('\u202e', '⟨U+202E⟩'));
    expect(
      await shown.evaluate(
        (pre) => pre.scrollWidth <= pre.clientWidth && pre.getBoundingClientRect().right <= innerWidth,
      ),
    ).toBe(true);
    await look('inbox');
    await page.getByLabel('Reason').fill('Not that');
    await button(page, 'Deny').click();
    await page.getByLabel('Your answer to: Which branch?').fill('main');
    await page.keyboard.press('Enter');
    await page.getByText('Nothing is waiting for you').waitFor();
  });
  const responseTo = async ({ id }) => (await client.listActions({ executionId: id })).actions[0].response;
  expect(await responseTo(denied)).toEqual({ approved: false, reason: 'Not that' });
  expect(Object.values((await responseTo(asked)).value)).toEqual(['main']);
}

/** A server on another port stands for one that an agent started. */
export async function otherPortSteps({ page, url }) {
  const server = createServer(({ headers }, response) => response.end(headers.cookie));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const visitor = await page.context().newPage();
  const cookie = await (await visitor.goto(`http://127.0.0.1:${server.address().port}`)).text();
  expect(cookie).toMatch(/^harness_sign_in_/);
  expect(await visitor.evaluate(() => [document.cookie, localStorage.length])).toEqual(['', 0]);
  expect((await fetch(`${url}/v1/conversations`, { headers: { cookie } })).status).toBe(401);
  await visitor.close();
}

/** Leaves the browser signed out. */
export async function tenantSteps({ page, client, link: usedLink, errors }, look) {
  await button(page, 'Sign out').click();
  await page.getByLabel('Or paste an API key').waitFor();
  // A poll may fall between the sign-out and the reload.
  expect(errors.splice(0).filter((error) => !error.includes('401'))).toEqual([]);
  await page.goto(usedLink);
  await page.getByText('This sign-in link has been used').waitFor();
  await look('sign-in');
  expect(errors.splice(0)).toEqual([expect.stringMatching(/401.*v1\/sign-in/)]);

  const { id, secret } = await client.createKey({ tenant: 'acme', name: 'person' });
  await page.getByLabel('Or paste an API key').fill(secret);
  await button(page, 'Sign in').click();
  await page.getByText('An admin of this server connects models').waitFor();
  await page.getByText('None yet.').waitFor();
  await look('tenant');
  await link(page, 'Settings').click();
  const tabs = page.getByRole('navigation', { name: 'Settings' }).getByRole('link');
  await tabs.first().waitFor();
  for (const tab of await tabs.all()) {
    await tab.click();
    await page.getByText('Loading…').first().waitFor({ state: 'detached' });
    expect(await page.getByRole('alert').count()).toBe(0);
  }
  expect(errors).toEqual([]);

  await client.revokeKey(id);
  await page.getByLabel('Or paste an API key').waitFor();
  expect(errors.splice(0).filter((error) => !error.includes('401'))).toEqual([]);
}
