import type { SessionHost } from '@harness-runtime/core';
import { COPILOT_SKILLS } from './copilot-dialect.ts';

export const HOOK_FOLDER = '.copilot/hooks';

const SOURCE = `
import { readFileSync, realpathSync } from 'node:fs';

function isOfSkill() {
  const { toolArgs } = JSON.parse(readFileSync(0, 'utf8'));
  const { path } = typeof toolArgs === 'string' ? JSON.parse(toolArgs) : toolArgs;
  return path.startsWith('/') && realpathSync.native(path).startsWith(process.env.SKILL_FOLDER);
}
let allowed = false;
try {
  allowed = isOfSkill();
} catch {}
const permissionDecisionReason = 'This tool opens only the files of skills. Read other files with bash.';
console.log(JSON.stringify(allowed ? {} : { permissionDecision: 'deny', permissionDecisionReason }));
`;

/** Copilot never asks about its tool `view`, and a hook cannot make it. So this one keeps the tool to skills. */
export async function writeViewHook(host: SessionHost): Promise<void> {
  const hook = {
    type: 'command',
    matcher: 'view',
    bash: '"$HOOK_NODE" "$HOOK_SCRIPT"',
    env: {
      HOOK_NODE: process.execPath,
      HOOK_SCRIPT: `${host.home}/${HOOK_FOLDER}/view.mjs`,
      SKILL_FOLDER: `${host.home}/${COPILOT_SKILLS.folder}/`,
    },
  };
  await host.writeFolder(HOOK_FOLDER, [
    { path: 'view.mjs', content: SOURCE },
    { path: 'view.json', content: JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }) },
  ]);
}
