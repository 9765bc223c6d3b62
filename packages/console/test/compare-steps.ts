import { expect } from 'vitest';
import { writeFiles } from './files-steps.ts';
import { expectAccessible } from './support.ts';

export async function startComparison(
  { page, url },
  task,
  names,
  { allowAll = false, look = async (_name) => {} } = {},
) {
  await page.goto(`${url}/#/compare`);
  await page.getByRole('textbox', { name: 'Task' }).fill(task);
  for (const name of names)
    await page.locator('label', { has: page.getByText(name, { exact: true }) }).click();
  if (allowAll) await page.getByRole('checkbox', { name: 'without asking' }).click();
  await look('form');
  await page.getByRole('button', { name: 'Start comparison' }).click();
}

export function resultOf(page, name) {
  return page.getByRole('row').filter({ has: page.getByRole('rowheader', { name, exact: true }) });
}

/** `look` is called at each screen that is worth a screenshot. */
export async function compareSteps({ page, client, url, user, errors }, look = async (_name) => {}) {
  const asks = { script: [{ text: 'I will **change** a file.' }, { approval: { title: 'Write' } }] };
  const profiles = { Careful: asks, Doubtful: asks, Slow: { script: [{ sleepMs: 600_000 }] }, Withdrawn: {} };
  for (const [name, options] of Object.entries(profiles))
    await client.saveProfile(`compare-${name}`, { name, providerId: 'mock', config: { options } });
  const column = (name) => page.getByRole('region', { name, exact: true });
  const task = 'Fix the <b>failing</b> test';

  await startComparison({ page, url }, task, Object.keys(profiles), {
    async look(name) {
      expect(await page.getByRole('checkbox', { name: /^Mock/ }).isDisabled()).toBe(true);
      await expectAccessible(page);
      await look(name);
      await client.deleteProfile('compare-Withdrawn');
    },
  });
  await column('Doubtful').getByRole('button', { name: 'Deny' }).waitFor();
  expect(errors.splice(0)).toEqual([expect.stringContaining('/v1/executions')]);
  await page.reload();
  await page.getByText(task, { exact: true }).first().waitFor();
  await resultOf(page, 'Withdrawn').getByText('Refused').waitFor();
  await column('Careful').getByRole('button', { name: 'Approve' }).waitFor();
  await look('live');

  const { executions } = await client.listExecutions({ state: 'awaiting_approval' });
  const careful = executions.find(({ metadata }) => metadata.comparison?.label === 'Careful');
  await writeFiles({ client, user }, careful.conversationId, { 'fix.txt': 'fixed\n' });
  await column('Careful').getByRole('button', { name: 'Approve' }).click();
  await column('Doubtful').getByRole('button', { name: 'Deny' }).click();
  for (const name of ['Careful', 'Doubtful']) await resultOf(page, name).getByText('Succeeded').waitFor();
  await page.getByRole('button', { name: 'Stop all' }).click();
  await resultOf(page, 'Slow').getByText('Stopped').waitFor();

  const figure = (name, heading) => resultOf(page, name).locator(`[data-name="${heading}"]`);
  await figure('Careful', 'Changed files').getByText('1', { exact: true }).waitFor();
  await figure('Doubtful', 'Changed files').getByText('0', { exact: true }).waitFor();
  expect(await figure('Careful', 'Tool calls').textContent()).toBe('1');
  expect(await figure('Slow', 'Cost').textContent()).toBe('unknown');
  await expectAccessible(page);
  await look('ended');

  await page.getByRole('link', { name: 'Patch of Careful' }).click();
  await page.getByText('+fixed').waitFor();
  await page.goto(`${url}/#/compare`);
  await page.getByRole('link', { name: 'Careful · Doubtful · Slow' }).click();
  await resultOf(page, 'Careful').getByText('Succeeded').waitFor();
  for (const name of ['Careful', 'Doubtful', 'Slow']) await client.deleteProfile(`compare-${name}`);
}
