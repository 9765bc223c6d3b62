import { basename, join, resolve } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { isObject } from '../shared/values.ts';
import {
  displayPath,
  listProjectFolder,
  projectFolders,
  readProjectFile,
} from '../shared/workspace-files.ts';

type Table = Record<string, unknown>;

const MAX_BYTES = 1024 * 1024;
/** What a project or one of its subagents may set. Nothing here bears on approvals or on the endpoint. */
const SETTING =
  /^(model|model_(reasoning_effort|reasoning_summary|verbosity|context_window|auto_compact_token_limit)|personality|developer_instructions|compact_prompt|tool_output_token_limit)$/;
const OF_SUBAGENT = /^(name|description|nickname_candidates)$/;

/** These share a file with the hook that asks the policy, and one that Codex cannot read would void them all. */
const HookGroup = z.looseObject({
  matcher: z.string().optional(),
  hooks: z.array(
    z.union([
      z.looseObject({ type: z.literal('command'), command: z.string(), timeout: z.int().min(0).optional() }),
      z.looseObject({ type: z.enum(['mcp_tool', 'prompt', 'agent']) }),
    ]),
  ),
});

export type HookGroup = z.infer<typeof HookGroup>;

export interface ProjectCode {
  settings: Table;
  variables: Table;
  servers: Record<string, Table>;
  hooks: Record<string, HookGroup[]>;
  /** By name. */
  subagents: Map<string, Table>;
  /** The subagents that have no file of their own, by name. */
  described: Record<string, Table>;
  /** Why a part was left out. Codex alone also goes on without it. */
  problems: string[];
}

export const noProjectCode = (): ProjectCode => ({
  settings: {},
  variables: {},
  servers: {},
  hooks: {},
  subagents: new Map(),
  described: {},
  problems: [],
});

/**
 * The .codex folders of a trusted project, from the repository's root down. Codex itself is never told to trust one,
 * because it would then obey the project's rules, which let commands run unasked.
 */
export async function readProjectCode(host: SessionHost): Promise<ProjectCode> {
  const code = noProjectCode();
  for (const folder of projectFolders(host).map((each) => join(each, '.codex'))) {
    const config = await readTable(host, join(folder, 'config.toml'));
    Object.assign(code.settings, pick(config, SETTING));
    Object.assign(code.variables, tableOf(tableOf(config.shell_environment_policy).set));
    for (const [name, server] of Object.entries(tableOf(config.mcp_servers)))
      code.servers[name] = governed({ ...code.servers[name], ...tableOf(server) });

    const { hooks } = (await readOptional(host, join(folder, 'hooks.json'), code)) ?? {};
    for (const each of [hooks, config.hooks]) addHooks(tableOf(each), displayPath(host, folder), code);
    await addSubagents(host, folder, tableOf(config.agents), code);
  }
  return code;
}

function addHooks(hooks: Table, source: string, code: ProjectCode): void {
  for (const [event, groups] of Object.entries(hooks)) {
    // A PermissionRequest hook would answer in place of the policy.
    if (event === 'PermissionRequest' || !Array.isArray(groups)) continue;
    const valid = groups.flatMap((group) => HookGroup.safeParse(group).data ?? []);
    if (valid.length < groups.length)
      code.problems.push(
        `Codex cannot use a hook for ${event} in ${source}. Check its type, command and timeout.`,
      );
    code.hooks[event] = [...(code.hooks[event] ?? []), ...valid];
  }
}

async function addSubagents(
  host: SessionHost,
  folder: string,
  declared: Table,
  code: ProjectCode,
): Promise<void> {
  const files = (await listProjectFolder(host, join(folder, 'agents'))).filter((path) =>
    path.endsWith('.toml'),
  );
  const roles = new Map<string, Table>(files.map((path) => [path, { name: basename(path, '.toml') }]));
  for (const [name, role] of Object.entries(declared)) {
    if (!isObject(role)) continue;
    if (typeof role.config_file === 'string') roles.set(resolve(folder, role.config_file), { ...role, name });
    else code.described[name] = pick(role, OF_SUBAGENT);
  }
  for (const [path, declaration] of roles) {
    const written = await readOptional(host, path, code);
    const role = { ...declaration, ...written };
    if (written)
      code.subagents.set(String(role.name), { ...pick(role, OF_SUBAGENT), ...pick(role, SETTING) });
  }
}

function readOptional(host: SessionHost, path: string, code: ProjectCode): Promise<Table | undefined> {
  return readTable(host, path).catch((error) => void code.problems.push(messageOf(error)));
}

/** `tools` would give single tools an approval mode of their own. */
function governed({ tools: _, ...server }: Table): Table {
  return { ...server, default_tools_approval_mode: 'prompt' };
}

async function readTable(host: SessionHost, path: string): Promise<Table> {
  const file = await readProjectFile(host, path, MAX_BYTES);
  if (!file) return {};
  try {
    if (file.size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 1024} KiB`);
    return tableOf(path.endsWith('.json') ? JSON.parse(file.text, withoutNull) : parse(file.text));
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    throw new ProtocolError('PROVIDER_ERROR', `Codex cannot use ${displayPath(host, path)}: ${cause}`);
  }
}

/** TOML has no null. */
function withoutNull(_key: string, value: unknown): unknown {
  return value ?? undefined;
}

function tableOf(value: unknown): Table {
  return isObject(value) ? value : {};
}

function pick(table: Table, keys: RegExp): Table {
  return Object.fromEntries(Object.entries(table).filter(([key]) => keys.test(key)));
}
