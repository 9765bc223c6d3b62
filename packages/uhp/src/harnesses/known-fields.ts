import { closest, distance } from 'fastest-levenshtein';
import { UhpError } from '../errors.ts';
import { PackFileSchema } from './pack-files.ts';
import { HarnessSchema, PluginSchema } from './schemas.ts';
import {
  type HarnessWrite,
  McpServerWriteSchema,
  PluginWriteSchema,
  SkillWriteSchema,
  WRITE_FIELDS,
} from './write-schemas.ts';

const MAX_TYPOS = 3;

/** Refuses a field that neither a write nor a read has, at any depth. */
export function assertKnownFields(body: HarnessWrite): void {
  assertKnown(body, '', WRITE_FIELDS, HarnessSchema.shape);
  for (const [at, server] of (body.mcp_servers ?? []).entries())
    assertKnown(server, `mcp_servers.${at}.`, McpServerWriteSchema.shape);
  for (const [at, skill] of (body.skills ?? []).entries()) {
    assertKnown(skill, `skills.${at}.`, SkillWriteSchema.shape);
    assertKnownInFiles(skill.files, `skills.${at}.`);
  }
  for (const [at, plugin] of (body.plugins ?? []).entries()) {
    assertKnown(plugin, `plugins.${at}.`, PluginWriteSchema.shape, PluginSchema.shape);
    assertKnownInFiles(plugin.files, `plugins.${at}.`);
  }
}

function assertKnownInFiles(files: object[] | null | undefined, prefix: string): void {
  for (const [at, file] of (files ?? []).entries())
    assertKnown(file, `${prefix}files.${at}.`, PackFileSchema.shape);
}

function assertKnown(given: object, prefix: string, ofWrite: object, ofRead: object = {}): void {
  const key = Object.keys(given)
    .find((each) => !Object.hasOwn(ofWrite, each) && !Object.hasOwn(ofRead, each))
    ?.slice(0, 128);
  if (key === undefined) return;
  const fields = Object.keys(ofWrite);
  const nearest = closest(key, fields);
  const hint =
    distance(key, nearest) <= MAX_TYPOS
      ? `Did you mean ${nearest}?`
      : `The fields there are ${fields.join(', ')}.`;
  const param = `${prefix}${key}`;
  throw new UhpError('invalid_input', `A harness has no field ${JSON.stringify(param)}. ${hint}`, {
    param,
    status: 422,
  });
}
