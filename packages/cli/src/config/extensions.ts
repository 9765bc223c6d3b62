import { readSkill } from '@harness-runtime/deployment/read-skill';
import { ProgramSchema, RemoteSchema } from '@harness-runtime/formats/internal';
import { ConfigSchema, type Skill } from '@harness-runtime/protocol';
import { DEPLOYMENT_ROUTES, type SaveProfileRequest } from '@harness-runtime/protocol/deployment';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { UsageError } from '../exit.ts';
import { pathFrom, readYamlFile } from './yaml-file.ts';

const { keyType: ServerNameSchema } = ConfigSchema.shape.mcpServers.unwrap();
const ServersSchema = z.record(
  ServerNameSchema,
  z.union([RemoteSchema, ProgramSchema], 'must be {type?, url, headers?} or {command, args?, env?, cwd?}'),
);

const SkillEntrySchema = z.union(
  [z.string().min(1), ConfigSchema.shape.skills.unwrap().element],
  "must be the path of a skill's folder, or {name, files}",
);

const ProfileFileSchema = DEPLOYMENT_ROUTES.saveProfile.body.extend({
  config: ConfigSchema.extend({
    mcpServers: ServersSchema.optional(),
    skills: z.array(SkillEntrySchema).optional(),
  }).nullish(),
});

export function loadSkill(directory: string): Promise<Skill> {
  return readSkill(directory).catch((cause) => {
    throw new UsageError(messageOf(cause), { cause });
  });
}

export async function readProfileFile(path: string): Promise<SaveProfileRequest> {
  const file = await readYamlFile(path, 'profile file', ProfileFileSchema);
  const { skills: entries, ...config } = file.content.config ?? {};
  const skills = entries?.map((entry, at) =>
    typeof entry !== 'string'
      ? entry
      : readSkill(pathFrom(file.path, entry)).catch((error) =>
          file.refuse(['config', 'skills', at], `cannot be used: ${messageOf(error).replace(/\.$/, '')}`),
        ),
  );
  return { ...file.content, config: { ...config, skills: skills && (await Promise.all(skills)) } };
}
