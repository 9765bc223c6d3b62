import type { SavedProfile } from '@harness-runtime/deployment/internal';
import { parseFrontMatterAhead } from '@harness-runtime/formats/internal';
import { type SkillFile, validateRequest } from '@harness-runtime/protocol';
import type { Call } from '@harness-runtime/server';
import type { TenantShare } from '@harness-runtime/server/internal';
import { UhpError } from '../errors.ts';
import { FolderBudget } from './folder-budget.ts';
import { blobOf, faultAmong, toNative } from './pack-files.ts';
import { describeSkill, pluginInvalid, readPackage } from './plugin-package.ts';
import {
  type Folder,
  hidesUrl,
  MASK,
  type RemoteServer,
  type Settings,
  settingsOf,
  shownUrlOf,
} from './settings.ts';
import {
  type HarnessWrite,
  HarnessWriteSchema,
  type McpServerWrite,
  type PluginWrite,
  type SkillWrite,
  WRITE_FIELDS,
} from './write-schemas.ts';

const FIELDS = Object.keys(WRITE_FIELDS);

type FindProfile = (id: string) => Promise<SavedProfile | undefined>;

/** The settings that a write asks for, with its masks and handles replaced by what they stand for. */
export async function acceptWrite(
  body: HarnessWrite,
  before: Settings,
  find: FindProfile,
  { caller: { admin: isAdmin }, runtime }: Call,
): Promise<Settings> {
  const stored = storedFolders(find, runtime.share);
  const skills: Folder[] = [];
  const plugins: Folder[] = [];
  for (const [at, skill] of (body.skills ?? []).entries())
    skills.push(acceptSkill(skill, await stored(skill, `skills.${at}`), `skills.${at}`));
  for (const [at, plugin] of (body.plugins ?? []).entries())
    plugins.push(acceptPlugin(plugin, await stored(plugin, `plugins.${at}`), `plugins.${at}`));
  return {
    defaultModel: body.default_model || undefined,
    systemPrompt: body.system_prompt || undefined,
    mcpServers: (body.mcp_servers ?? []).map((server, at) =>
      acceptServer(server, before, isAdmin, `mcp_servers.${at}`),
    ),
    skills,
    plugins,
    disabledTools: body.disabled_tools ?? [],
    maxStep: body.max_step ?? undefined,
    timeoutSeconds: body.timeout_seconds ?? undefined,
  };
}

/** Where a body has both names, the client has set the write's on an object that it read. */
export function withWriteNames(body: HarnessWrite): HarnessWrite {
  const fields = FIELDS.map((name) => {
    const readName = name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return [name, body[name] === undefined ? body[readName] : body[name]];
  });
  return HarnessWriteSchema.parse(
    validateRequest(HarnessWriteSchema, { ...body, ...Object.fromEntries(fields) }),
  );
}

/** Gives the files that an entry's handle stands for. It counts every folder, so handles cannot pile up without end. */
function storedFolders(
  find: FindProfile,
  share: TenantShare,
): (entry: SkillWrite | PluginWrite, param: string) => Promise<SkillFile[] | undefined> {
  const budget = new FolderBudget(share);
  return async (entry, param) => {
    const { files, content, blob } = entry;
    const text = typeof content === 'string' && content ? [{ path: 'SKILL.md', content }] : undefined;
    const inline = files?.map(toNative) ?? text;
    const stored = inline || !blob ? undefined : await filesOf(blob, find, share, param);
    const folder = { name: entry.name ?? '', files: stored ?? inline ?? [] };
    await budget.spend(folder.files, param);
    await parseFrontMatterAhead([folder], share);
    return stored;
  };
}

async function filesOf(
  blob: string,
  find: FindProfile,
  share: TenantShare,
  param: string,
): Promise<SkillFile[]> {
  const [, profileId = ''] = /^([\w.-]+):/.exec(blob) ?? [];
  const { skills, plugins } = settingsOf(await find(profileId));
  for (const { files } of [...skills, ...plugins])
    if ((await blobOf(profileId, files, share)) === blob) return files;
  const message = 'This blob stands for no files any more. Read the harness again, or send the files.';
  throw new UhpError('invalid_input', message, { param: `${param}.blob`, status: 422 });
}

function acceptSkill(
  { name, enabled, files, content }: SkillWrite,
  stored: SkillFile[] | undefined,
  param: string,
): Folder {
  const refuse = (message: string): UhpError =>
    new UhpError('invalid_input', message, { param, status: 422 });
  const given = files ?? (content ? [{ path: 'SKILL.md', content }] : []);
  const fault = faultAmong(given);
  if (fault)
    throw refuse(`Invalid skill ${JSON.stringify(name)}: ${JSON.stringify(fault.path)}: ${fault.reason}.`);
  const folder = { name, enabled, files: stored ?? given.map(toNative) };
  // A bare name hides a skill of the base, and no base is given any of its own.
  if (!enabled && folder.files.length === 0) return folder;
  try {
    describeSkill(name, folder.files);
  } catch (error) {
    throw refuse((error as Error).message);
  }
  return folder;
}

function acceptPlugin(
  { name, enabled, files: given }: PluginWrite,
  stored: SkillFile[] | undefined,
  param: string,
): Folder {
  const fault = faultAmong(given ?? []);
  if (fault) throw pluginInvalid(fault, param);
  const files = stored ?? (given ?? []).map(toNative);
  const declared = readPackage(files, param).manifest.name;
  if (name && name !== declared)
    throw pluginInvalid(
      { path: 'plugin.json', reason: `it names the plugin ${declared}, and the write does not` },
      param,
    );
  return { name: declared, enabled, files };
}

/** A mask counts only for the address that it was read with, or a write could send the secret anywhere. */
function acceptServer(
  server: McpServerWrite,
  before: Settings,
  isAdmin: boolean,
  param: string,
): RemoteServer {
  const { name, url, transport, enabled, headers, auth } = server;
  const same = before.mcpServers.filter((each) => shownUrlOf(each) === url);
  const match = same.find((each) => each.name === name) ?? (same.length === 1 ? same[0] : undefined);
  // The native API keeps no secret across a save, so a secret saved there is bound to the settings saved with it.
  const isWithheld = match?.hasSecretUrl === true && !isAdmin;
  if (isWithheld && (hidesUrl(match) || [auth, ...Object.values(headers ?? {})].includes(MASK))) {
    const message = `The secrets of the MCP server ${JSON.stringify(name)} were saved through the native API, and only an admin key can keep them. Send its whole url and its values in place of the masks.`;
    throw new UhpError('insufficient_scope', message, { param });
  }
  const known = isWithheld ? undefined : match;
  function unmask(value: string, stored: unknown, field: string): string {
    if (value !== MASK) return value;
    if (typeof stored === 'string') return stored;
    const message = `The MCP server ${JSON.stringify(name)} has no stored ${field} for this url. Send the value in place of the mask.`;
    throw new UhpError('invalid_input', message, { param: `${param}.${field}`, status: 422 });
  }
  const values = Object.entries(headers ?? {}).map(([key, value]) => [
    key,
    unmask(value, known?.headers?.[key], `headers.${key}`),
  ]);
  return {
    name,
    url: known?.url ?? url,
    transport,
    enabled,
    headers: headers ? Object.fromEntries(values) : undefined,
    auth: auth ? unmask(auth, known?.auth, 'auth') : undefined,
    hasSecretUrl: known?.hasSecretUrl,
  };
}
