import type { SavedProfile } from '@harness-runtime/deployment/internal';
import type { SkillFile } from '@harness-runtime/protocol';

/** What stands for a secret in a read, and keeps it in a write. */
export const MASK = '********';

export interface RemoteServer {
  name: string;
  url: string;
  transport: 'http' | 'sse';
  enabled: boolean;
  headers?: Record<string, string> | undefined;
  auth?: string | undefined;
  /** The native API has promised never to show more of its address than the origin. */
  hasSecretUrl?: boolean | undefined;
}

export interface Folder {
  name: string;
  enabled: boolean;
  files: SkillFile[];
}

/** A harness as the protocol has it, secrets included. It is kept in its profile, and so is encrypted with it. */
export interface Settings {
  defaultModel?: string | undefined;
  systemPrompt?: string | undefined;
  mcpServers: RemoteServer[];
  skills: Folder[];
  plugins: Folder[];
  disabledTools: string[];
  maxStep?: number | undefined;
  timeoutSeconds?: number | undefined;
}

/** A provider that is used as a harness has no profile. */
export function settingsOf(saved: SavedProfile | undefined): Settings {
  if (saved?.binding) return saved.binding.notes as unknown as Settings;
  const { model, instructions, mcpServers = {}, skills = [], limits = {} } = saved?.config ?? {};
  return {
    defaultModel: model,
    systemPrompt: instructions,
    mcpServers: Object.entries(mcpServers).flatMap(([name, server]) => {
      if (!('url' in server)) return [];
      const { url, type: transport = 'http', headers } = server;
      return { name, url, transport, enabled: true, headers, hasSecretUrl: true };
    }),
    skills: skills.map(({ name, files = [] }) => ({ name, enabled: true, files })),
    plugins: [],
    disabledTools: [],
    maxStep: limits.maxSteps,
    timeoutSeconds: limits.timeoutMs && Math.ceil(limits.timeoutMs / 1000),
  };
}

export function shownUrlOf({ url, hasSecretUrl }: RemoteServer): string {
  return hasSecretUrl ? new URL(url).origin : url;
}

export function hidesUrl(server: RemoteServer): boolean {
  return new URL(shownUrlOf(server)).href !== new URL(server.url).href;
}

export function isEnabled({ enabled }: { enabled: boolean }): boolean {
  return enabled;
}
