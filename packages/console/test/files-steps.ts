import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ODD_NAME, SITE } from './files-site.ts';
import { expectAccessible } from './support.ts';

/** On a conversation's Files tab. It gives the frame, which only a web page has. */
export async function openFile(page, path) {
  await page.getByRole('textbox', { name: 'Filter files' }).fill(path);
  await page.getByRole('tree').getByTitle(path, { exact: true }).click();
  return page.frameLocator('iframe[title="Page preview"]');
}

export function downloadZip(page) {
  return download(page, 'Download all');
}

async function download(page, name) {
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name, exact: true }).click(),
  ]);
  return readFileSync(await saved.path());
}

export async function writeFiles({ client, user: { home } }, conversationId, files) {
  // A listing waits for the execution's opening snapshot.
  await client.listWorkspace(conversationId);
  const workspace = join(home, '.local/share/harness-runtime/conversations', conversationId, 'workspace');
  for (const [name, content] of Object.entries(files)) {
    const path = join(workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/** `look` is called at each screen that is worth a screenshot. */
export async function filesSteps({ page, client, url, user, errors }, look = async (_name) => {}) {
  const { id } = await client.createConversation();
  // The mock writes nothing, so the files are written while it waits for an answer.
  const turn = (input, files) =>
    client.run({
      conversationId: id,
      providerId: 'mock',
      input,
      config: { options: { script: [{ approval: { title: 'Write' } }] } },
      async onApproval() {
        await writeFiles({ client, user }, id, files);
        return true;
      },
    });
  const preview = page.getByRole('region', { name: 'Preview' });
  const tree = page.getByRole('tree');

  await page.goto(`${url}/#/conversations/${id}/files`);
  await page.getByText('No files yet').waitFor();
  await look('empty');
  const many = Array.from({ length: 300 }, (_, at) => [`many/${at + 1}.txt`, 'one of many\n']);
  await turn('Build a site', { ...SITE, ...Object.fromEntries(many) });

  await tree.getByRole('treeitem', { name: 'many' }).waitFor();
  await tree.press('ArrowRight');
  await tree.getByTitle('many/1.txt').waitFor();
  expect(await tree.getByRole('treeitem').count()).toBeLessThan(50);
  await tree.press('End');
  await tree.press('Enter');
  await preview.getByRole('img', { name: 'First page' }).waitFor();
  await preview.getByRole('button', { name: 'Next' }).click();
  await preview.getByRole('img', { name: 'Second page' }).waitFor();
  await expectAccessible(page);
  await look('pdf');

  await openFile(page, 'logo.svg');
  expect(await preview.getByRole('img', { name: 'logo.svg' }).getAttribute('src')).toMatch(
    /^data:image\/svg/,
  );
  await openFile(page, 'large.log');
  await preview.getByText('These are the first 256 KiB').waitFor();
  expect(String(await download(page, 'Download'))).toBe(SITE['large.log']);
  expect((await downloadZip(page)).includes('site/js/main.js')).toBe(true);

  const frame = await openFile(page, 'site/index.html');
  await frame.getByRole('button', { name: 'Add' }).click();
  await frame.getByText('imported stored fetched').waitFor();
  expect(await frame.getByText('Café').evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(0, 128, 128)');
  expect(await frame.getByAltText('dot').evaluate((image) => image.naturalWidth)).toBe(1);
  await preview.getByText('Not loaded: absent.png').waitFor();
  await look('html');

  const before = errors.length;
  await frame.getByRole('link', { name: 'Next page' }).click();
  expect(JSON.parse(await frame.getByText('"origin"').textContent())).toEqual({
    origin: 'null',
    parent: 'SecurityError',
    cookie: 'SecurityError',
    storage: 'SecurityError',
    api: 'TypeError',
  });
  await expect.poll(() => errors.length).toBeGreaterThan(before);

  await openFile(page, ODD_NAME);
  await preview.getByText('<b>stays text</b>').waitFor();
  await tree.getByText('<img src=x onerror=alert(1)> #1 100%?⟨U+202E⟩.txt').waitFor();
  for (const error of errors.splice(before))
    expect(error).toMatch(/\/v1\/conversations.*Content Security Policy/s);
  await turn('Reword it', { [ODD_NAME]: '<i>still text</i>\n' });
  await preview.getByText('<i>still text</i>').waitFor();
  await look('text');

  await page.getByRole('tab', { name: 'Changes' }).click();
  await page.getByText('-<b>stays text</b>').waitFor();
  await page.locator('summary', { hasText: '<img src=x onerror=alert(1)> #1 100%?⟨U+202E⟩.txt' }).waitFor();
  expect(String(await download(page, 'Download patch'))).toContain('+<i>still text</i>');
  await look('patch');
  await page.getByRole('combobox', { name: 'Turn' }).click();
  await page.getByRole('option', { name: 'Build a site' }).click();
  await page.getByText(`${300 + Object.keys(SITE).length} changed files`).waitFor();
  await look('long-patch');
}
