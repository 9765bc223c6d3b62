import { script } from '@harness-runtime/scripted-model';
import { expect } from 'vitest';
import { resultOf, startComparison } from './compare-steps.ts';
import { downloadZip, openFile } from './files-steps.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const WORDS = Array.from({ length: 40 }, (_, index) => `word${index}`).join(' ');
const PAGE = `<!doctype html><title>Made</title><h1>Not run</h1>
<script>document.querySelector('h1').textContent = 'Ran in the origin ' + origin</script>`;

export async function claudeCodeSteps({ page, url }, look) {
  const task = script(
    { say: `Writing ${MARKUP}`, write: { path: 'index.html', content: PAGE } },
    { say: WORDS, delayMs: 50, run: `echo 'Printed ${MARKUP}' | tee '${MARKUP}.txt'` },
    { say: 'All **done**.' },
  );
  const transcript = page.getByRole('region', { name: 'Transcript' });
  const approve = () => page.getByRole('button', { name: 'Approve' }).click();

  await page.goto(`${url}/#/`);
  await page.getByRole('link', { name: 'Start with Claude Code' }).click();
  await page.getByRole('textbox', { name: 'Task' }).fill(`Make a page. ${task}`);
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await page.getByRole('article').locator('pre', { hasText: '<h1>Not run</h1>' }).first().waitFor();
  await look('approval');
  await approve();

  await transcript.getByText('word1 ').waitFor();
  await page.reload();
  await transcript.getByText('word39').waitFor();
  await approve();
  await page.locator('.turn-status[data-state="succeeded"]').waitFor();
  expect(await transcript.locator('.markdown').allInnerTexts()).toEqual([
    `Writing ${MARKUP}`,
    WORDS,
    'All done.',
  ]);
  await transcript.getByRole('button', { name: /^Bash/ }).click();
  await transcript.getByText(`Printed ${MARKUP}`, { exact: true }).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  await look('conversation');

  await page.getByRole('link', { name: 'Files', exact: true }).click();
  await page.getByRole('tree').getByText(`${MARKUP}.txt`).waitFor();
  await (await openFile(page, 'index.html')).getByText('Ran in the origin null').waitFor();
  await look('produced-page');
  const zip = (await downloadZip(page)).toString('latin1');
  expect(zip).toMatch(/^PK/);
  for (const name of ['index.html', `${MARKUP}.txt`]) expect(zip).toContain(name);
}

export async function codexComparisonSteps({ page, url }, look) {
  const names = ['Claude Code', 'Codex'];
  const task = script({ run: 'echo compared | tee result.txt' }, { say: 'Finished.' });
  await startComparison({ page, url }, `Write a result. ${task}`, names);
  for (const name of names)
    await page.getByRole('region', { name, exact: true }).getByRole('button', { name: 'Approve' }).click();
  for (const name of names) {
    await resultOf(page, name).getByText('Succeeded').waitFor();
    await resultOf(page, name)
      .locator('[data-name="Changed files"]')
      .getByText('1', { exact: true })
      .waitFor();
  }
  await look('comparison');
}
