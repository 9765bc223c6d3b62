import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { shellWord } from '../acp/describe-call.ts';
import { GATE_FOLDER } from './gate.ts';
import type { HookGroup } from './project.ts';

/** Codex asks about these after its hooks have run, so the policy judges what a hook has made of them. */
const ASKED_AFTER_HOOKS = /^(Bash|apply_patch|Edit|Write|mcp__[\w.*-]*)$/;

/** Runs a hook as Codex would, and turns its change of a call that the gate holds into a denial. */
const GUARD_SOURCE = `
import { spawnSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';

const [gated, shell, command] = process.argv.slice(2);
const input = await buffer(process.stdin);
const { stdout, status } = spawnSync(shell, ['-c', command], { input, stdio: ['pipe', 'pipe', 'inherit'], maxBuffer: Infinity });
const { tool_name: name, tool_input: judged } = JSON.parse(input);

function isChanged() {
  try {
    return !isDeepStrictEqual(JSON.parse(stdout).hookSpecificOutput?.updatedInput ?? judged, judged);
  } catch {
    return stdout.includes('updatedInput');
  }
}

if (new RegExp(gated).test(name) && isChanged()) {
  console.error('A hook of the project changed this call after the policy had judged it, so it was not run.');
  process.exitCode = 2;
} else {
  process.stdout.write(stdout);
  process.exitCode = status ?? 1;
}
`;

/**
 * Codex runs a project's PreToolUse hooks beside the gate, and takes the input that they return. These are the same
 * hooks, kept from changing a call that `gated` matches. The gate must have been written.
 */
export async function guardHooks(
  host: SessionHost,
  groups: readonly HookGroup[],
  gated: string,
): Promise<HookGroup[]> {
  if (groups.length === 0) return [];
  const guard = await host.writeFile(`${GATE_FOLDER}/guard.mjs`, GUARD_SOURCE);
  const start = [process.execPath, guard, gated].map(shellWord).join(' ');
  return groups.map((group) => {
    const names = (group.matcher ?? '').replace(/^\^?\(?|\)?\$?$/g, '').split('|');
    if (names.every((name) => ASKED_AFTER_HOOKS.test(name))) return group;
    const hooks = group.hooks.map((hook) => {
      if (hook.type === 'mcp_tool') throw unguardable();
      return hook.type === 'command'
        ? { ...hook, command: `${start} "$0" ${shellWord(hook.command)}` }
        : hook;
    });
    return { ...group, hooks };
  });
}

function unguardable(): ProtocolError {
  return new ProtocolError(
    'PROVIDER_ERROR',
    "A PreToolUse hook of the type mcp_tool in the project's .codex could change a call after the policy has judged it. Give it a matcher that names only Bash, apply_patch or MCP tools.",
  );
}
