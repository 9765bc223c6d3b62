import { test } from 'vitest';
import { compareSteps } from './compare-steps.ts';
import { conversationSteps } from './conversation-steps.ts';
import { filesSteps } from './files-steps.ts';
import { claudeCodeSteps, codexComparisonSteps } from './real-harness-steps.ts';
import { settingsSteps } from './settings-steps.ts';
import { firstRunSteps, inboxSteps, otherPortSteps, tenantSteps } from './shell-steps.ts';
import { CHROMIUM, expectAccessible, openConsole, screenshot } from './support.ts';

/** A folder for pictures of each screen, to look at after a change. */
const { SCREENSHOTS } = process.env;

test('a person signs in, works with real harnesses and runs the server from a browser', async ({ skip }) => {
  skip(!CHROMIUM, 'there is no chromium on PATH, and CHROMIUM names none');
  // The MCP server and the webhook's receiver listen on loopback.
  const config = { webhooks: { allowPrivateTargets: true }, sandbox: { network: 'open' } };
  const opened = await openConsole({ harnesses: true, config });
  const picture = async (name) => SCREENSHOTS && screenshot(opened.page, `${SCREENSHOTS}/${name}`);
  async function look(name) {
    await expectAccessible(opened.page);
    await picture(name);
  }

  await firstRunSteps(opened, look);
  await claudeCodeSteps(opened, look);
  await codexComparisonSteps(opened, look);
  await inboxSteps(opened, look);
  await settingsSteps(opened, look);
  // These three run axe themselves.
  await conversationSteps(opened);
  await filesSteps(opened, picture);
  await compareSteps(opened, picture);
  await otherPortSteps(opened);
  await tenantSteps(opened, look);
}, 300_000);
