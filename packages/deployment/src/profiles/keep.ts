import type { Caller } from '@harness-runtime/core';
import { type Config, ProtocolError } from '@harness-runtime/protocol';
import type { SavedProfile } from './library.ts';

/** No reply has a skill's files or a server's secrets, so whoever edits a profile can only name them. */
export function withKept(config: Config, profile: SavedProfile | undefined, { admin }: Caller): Config {
  const before = profile?.config ?? {};
  const { skills, mcpServers } = config;
  const keptSkills = skills?.map((skill) =>
    skill.files
      ? skill
      : (before.skills?.find(({ name }) => name === skill.name) ??
        nothingToKeep(`skill ${skill.name}`, 'its files')),
  );
  const keepsServer = Object.values(mcpServers ?? {}).some((server) => Object.keys(server).length === 0);
  if (keepsServer && profile?.byAdmin && !admin) {
    const message =
      'An admin saved this profile, so only an admin may keep its MCP servers. Give each in full, or drop it.';
    throw new ProtocolError('FORBIDDEN', message);
  }
  const saved = new Map(Object.entries(before.mcpServers ?? {}));
  const keptServers = Object.entries(mcpServers ?? {}).map(([name, server]) => [
    name,
    Object.keys(server).length > 0
      ? server
      : (saved.get(name) ?? nothingToKeep(`MCP server ${name}`, 'its url or command')),
  ]);
  return {
    ...config,
    ...(keptSkills && { skills: keptSkills }),
    ...(mcpServers && { mcpServers: Object.fromEntries(keptServers) }),
  };
}

function nothingToKeep(what: string, remedy: string): never {
  throw new ProtocolError('VALIDATION_ERROR', `The profile has no saved ${what} to keep. Give ${remedy}.`);
}
