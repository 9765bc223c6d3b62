import type { SessionHost } from '@harness-runtime/core';
import type { AnswerFile, HookAnswer } from '../../injected/copilot/types.ts';
import { injectedText } from '../../injected-files.ts';

export const HOOK_FOLDER = '.copilot/hooks';

/** About 23 days. Copilot lets a call go when its hook runs out of time. */
const LONGEST_WAIT_SECONDS = 2_000_000;

export async function writeHook(host: SessionHost): Promise<void> {
  const hook = {
    type: 'command',
    bash: 'exec "$HOOK_NODE" "$HOOK_SCRIPT"',
    env: { HOOK_NODE: process.execPath, HOOK_SCRIPT: `${host.home}/${HOOK_FOLDER}/ask.mjs` },
    timeoutSec: LONGEST_WAIT_SECONDS,
  };
  await host.writeFolder(HOOK_FOLDER, [
    { path: 'ask.mjs', content: injectedText('copilot', 'ask.mjs') },
    { path: 'ask.json', content: JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }) },
  ]);
}

/** Answers the calls of one reply of the model. An agent has one such reply open at a time. */
export async function answerHooks(
  host: Pick<SessionHost, 'writeFile'>,
  agentId: string,
  answers: HookAnswer[],
): Promise<void> {
  const content = JSON.stringify({ writtenAt: Date.now(), answers } satisfies AnswerFile);
  await host.writeFile(`${HOOK_FOLDER}/answers/${encodeURIComponent(agentId)}`, content);
}
