import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { shellWord } from '../acp/describe-call.ts';
import { injectedText } from '../injected-files.ts';
import { GATE_FOLDER } from './gate.ts';
import type { HookGroup } from './project.ts';

/** Codex asks about these after its hooks have run, so the policy judges what a hook has made of them. */
const ASKED_AFTER_HOOKS = /^(Bash|apply_patch|Edit|Write|mcp__[\w.*-]*)$/;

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
  const guard = await host.writeFile(`${GATE_FOLDER}/guard.mjs`, injectedText('codex', 'guard.mjs'));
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
