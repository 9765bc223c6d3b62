// Copilot runs this before each call. By itself it never asks about reads, subagents or the MCP tools that a server
// calls read-only, nor about a call that a project's hook allows. One hook's denial beats all of that.
// The provider learns of the calls from Copilot's events, and leaves its answers in a file that the agent cannot write.
/** @import { AnswerFile, HookInput } from './types.ts' */
import { readFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

const {
  agentId = 'main',
  timestamp,
  toolName,
  toolArgs,
} = /** @type {HookInput} */ (await json(process.stdin));
const file = new URL(`answers/${encodeURIComponent(agentId)}`, import.meta.url);

// A hook is not told its call's id, so identical calls run only if each is approved.
const answers = (await latestAnswers()).filter(
  ({ name, args }) => name === toolName && isDeepStrictEqual(args, toolArgs),
);
const refusal =
  answers.length === 0
    ? { reason: 'The call was changed after it was judged.' }
    : answers.find(({ approved }) => !approved);
const denial = {
  permissionDecision: 'deny',
  permissionDecisionReason: refusal?.reason ?? 'The call was not approved.',
};
console.log(JSON.stringify(refusal ? denial : { permissionDecision: 'allow' }));

/** Until it is replaced, the file holds the answers to this agent's earlier calls. */
async function latestAnswers() {
  for (let pause = 1; ; pause = Math.min(pause * 1.5, 250)) {
    await sleep(pause);
    /** @type {AnswerFile | undefined} */
    const latest = await readFile(file, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (latest && latest.writtenAt >= timestamp) return latest.answers;
  }
}
