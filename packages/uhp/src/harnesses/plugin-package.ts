import { checkSkill, readSkillHeader } from '@harness-runtime/formats/internal';
import { ConfigSchema, type SkillFile, validateRequest } from '@harness-runtime/protocol';
import { findIssues } from '@harness-runtime/protocol/internal';
import { z } from 'zod';
import { UhpError } from '../errors.ts';
import { measure } from './folder-budget.ts';
import { type Fault, textOf } from './pack-files.ts';
import { type PluginServer, readServers } from './plugin-servers.ts';

export const PLUGIN_SCHEMA = 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json';

const MANIFEST = 'plugin.json';
const SkillSchema = ConfigSchema.shape.skills.unwrap().element;
const text = z.string().optional();
const ObjectSchema = z.record(z.string(), z.unknown());

const ManifestSchema = z.object({
  $schema: z.string(),
  name: z
    .string()
    .regex(
      /^(?!.*(?:--|\.\.))[a-z\d](?:[a-z\d.-]{0,62}[a-z\d])?$/,
      'must be 1 to 64 of a-z, 0-9, "." and "-", with a letter or digit at each end and no "--" or ".."',
    ),
  version: text,
  description: text,
  homepage: text,
  repository: text,
  license: text,
  author: z.strictObject({ name: text, email: text, url: text }).optional(),
  keywords: z.array(z.string()).optional(),
  extensions: z.record(z.string(), ObjectSchema).optional(),
});

export interface PluginPackage {
  manifest: z.infer<typeof ManifestSchema>;
  servers: PluginServer[];
  skills: { name: string; description: string; files: SkillFile[] }[];
  skipped: Fault[];
}

/** Reads an Agent Plugins folder. Only a fault in its manifest refuses it: any other part is skipped. */
export function readPackage(files: readonly SkillFile[], param?: string): PluginPackage {
  const find = (wanted: string): SkillFile | undefined => files.find(({ path }) => path === wanted);
  const { manifest, skipped } = readManifest(find(MANIFEST), param);
  const mcp = find('mcp.json');
  const declared = mcp ? readServers(jsonOf(mcp)) : { servers: [], skipped: [] };
  skipped.push(...declared.skipped);

  const skills: PluginPackage['skills'] = [];
  const folders = Map.groupBy(files, ({ path }) => /^skills\/([^/]+)\//.exec(path)?.[1]);
  for (const name of files.flatMap(({ path }) => /^skills\/([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? [])) {
    const own = (folders.get(name) ?? []).map((file) => ({
      ...file,
      path: file.path.slice(`skills/${name}/`.length),
    }));
    try {
      skills.push({ name, description: describeSkill(name, own), files: own });
    } catch (error) {
      skipped.push({ path: `skills/${name}`, reason: (error as Error).message });
    }
  }
  return { manifest, servers: declared.servers, skills, skipped };
}

/** Its description. Throws VALIDATION_ERROR for a skill that a harness would pass over. */
export function describeSkill(name: string, files: SkillFile[]): string {
  checkSkill(validateRequest(SkillSchema, { name, files }));
  const [main = ''] = files.filter(({ path }) => path === 'SKILL.md').map(textOf);
  return readSkillHeader(main, name).description;
}

export function pluginInvalid({ path, reason }: Fault, param: string | undefined): UhpError {
  const message = `The plugin cannot be installed, because of ${JSON.stringify(path)}: ${reason}.`;
  return new UhpError('plugin_invalid', message, { param, detail: { path, reason } });
}

function readManifest(
  file: SkillFile | undefined,
  param?: string,
): Pick<PluginPackage, 'manifest' | 'skipped'> {
  const invalid = (reason: string): UhpError => pluginInvalid({ path: MANIFEST, reason }, param);
  if (!file) throw invalid('the package needs this file at its top');
  const fields = ObjectSchema.safeParse(jsonOf(file)).data;
  if (!fields) throw invalid('it is not a JSON object');
  if (typeof fields.$schema === 'string' && fields.$schema !== PLUGIN_SCHEMA) {
    throw new UhpError('unsupported_plugin_schema', `The $schema of ${MANIFEST} must be ${PLUGIN_SCHEMA}.`, {
      param,
      detail: { supported: [PLUGIN_SCHEMA] },
    });
  }
  const skipped = Object.keys(fields)
    .filter((key) => !Object.hasOwn(ManifestSchema.shape, key))
    .map((key) => ({ path: `${MANIFEST}#/${key}`, reason: 'it is not a field of the manifest' }));
  if ('extensions' in fields && !ObjectSchema.safeParse(fields.extensions).success) {
    skipped.push({ path: `${MANIFEST}#/extensions`, reason: 'it is not an object' });
    delete fields.extensions;
  }
  const [issue] = findIssues(ManifestSchema, fields);
  if (issue) throw invalid(`${issue.path}: ${issue.message}`);
  return { manifest: ManifestSchema.parse(fields), skipped };
}

function jsonOf(file: SkillFile): unknown {
  try {
    const json = textOf(file);
    return measure(json).passed ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}
