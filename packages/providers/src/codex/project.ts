import { basename, join, resolve } from 'node:path';
import type { SessionHost } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { parse } from 'smol-toml';
import { isObject, messageOf } from '../shared/values.ts';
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

export interface ProjectCode {
  settings: Table;
  variables: Table;
  servers: Record<string, Table>;
  hooks: Record<string, unknown[]>;
  /** By name. */
  subagents: Map<string, Table>;
}

export const noProjectCode = (): ProjectCode => ({
  settings: {},
  variables: {},
  servers: {},
  hooks: {},
  subagents: new Map(),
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

    const { hooks } = await readTable(host, join(folder, 'hooks.json'));
    for (const [event, groups] of [hooks, config.hooks].flatMap((each) => Object.entries(tableOf(each)))) {
      // A PermissionRequest hook would answer in place of the policy.
      if (event !== 'PermissionRequest' && Array.isArray(groups))
        code.hooks[event] = [...(code.hooks[event] ?? []), ...groups];
    }

    for (const role of await rolesIn(host, folder, tableOf(config.agents)))
      code.subagents.set(String(role.name), { ...pick(role, OF_SUBAGENT), ...pick(role, SETTING) });
  }
  return code;
}

async function rolesIn(host: SessionHost, folder: string, declared: Table): Promise<Table[]> {
  const files = (await listProjectFolder(host, join(folder, 'agents'))).filter((path) =>
    path.endsWith('.toml'),
  );
  const roles = new Map<string, Table>(files.map((path) => [path, { name: basename(path, '.toml') }]));
  for (const [name, role] of Object.entries(declared)) {
    if (isObject(role) && typeof role.config_file === 'string')
      roles.set(resolve(folder, role.config_file), { ...role, name });
  }
  return Promise.all([...roles].map(async ([path, role]) => ({ ...role, ...(await readTable(host, path)) })));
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
