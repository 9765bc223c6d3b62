import type { Approval, SessionHost } from '@harness-runtime/core';

export const HOOK_FOLDER = '.copilot/hooks';

/** About 23 days. Copilot lets a call go when its hook runs out of time. */
const LONGEST_WAIT_SECONDS = 2_000_000;

/**
 * Copilot runs this before each call. By itself it never asks about reads, subagents or the MCP tools that a server
 * calls read-only, nor about a call that a project's hook allows. One hook's denial beats all of that.
 * The provider learns of the calls from Copilot's events, and leaves its answers in a file that the agent cannot write.
 */
const SOURCE = `
import { readFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

const { agentId = 'main', timestamp, toolName, toolArgs } = await json(process.stdin);
const file = new URL('answers/' + encodeURIComponent(agentId), import.meta.url);

// Until it is replaced, the file holds the answers to this agent's earlier calls.
let latest;
for (let pause = 1; !(latest?.writtenAt >= timestamp); pause = Math.min(pause * 1.5, 250)) {
  await sleep(pause);
  latest = await readFile(file, 'utf8').then(JSON.parse).catch(() => undefined);
}

// A hook is not told its call's id, so identical calls run only if each is approved.
const answers = latest.answers.filter(({ name, args }) => name === toolName && isDeepStrictEqual(args, toolArgs));
const refusal = answers.length === 0 ? { reason: 'The call was changed after it was judged.' } : answers.find(({ approved }) => !approved);
const denial = { permissionDecision: 'deny', permissionDecisionReason: refusal?.reason ?? 'The call was not approved.' };
console.log(JSON.stringify(refusal ? denial : { permissionDecision: 'allow' }));
`;

export type HookAnswer = Approval & { name: string; args: unknown };

export async function writeHook(host: SessionHost): Promise<void> {
  const hook = {
    type: 'command',
    bash: 'exec "$HOOK_NODE" "$HOOK_SCRIPT"',
    env: { HOOK_NODE: process.execPath, HOOK_SCRIPT: `${host.home}/${HOOK_FOLDER}/ask.mjs` },
    timeoutSec: LONGEST_WAIT_SECONDS,
  };
  await host.writeFolder(HOOK_FOLDER, [
    { path: 'ask.mjs', content: SOURCE },
    { path: 'ask.json', content: JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }) },
  ]);
}

/** Answers the calls of one reply of the model. An agent has one such reply open at a time. */
export async function answerHooks(
  host: Pick<SessionHost, 'writeFile'>,
  agentId: string,
  answers: HookAnswer[],
): Promise<void> {
  const content = JSON.stringify({ writtenAt: Date.now(), answers });
  await host.writeFile(`${HOOK_FOLDER}/answers/${encodeURIComponent(agentId)}`, content);
}
