import type { Class, Opaque, Patch } from '../shared/types.ts';

type Servers = Record<string, object>;

interface Session {
  config: { waitForMcpReady(): Promise<void>; getFailedMcpServerNames(): string[] };
  prompt: Opaque<Promise<unknown>>;
  runTool(signal: AbortSignal, ...rest: unknown[]): Promise<object>;
}

/** The top-level names of several of Qwen's modules. A patch sees those of the one that holds its marker. */
interface Qwen {
  logApiRetry(config: unknown, event: { status_code?: number; error_message: string }): void;
  ShellExecutionService: { childProcessFallback: Opaque };

  evaluatePermissionFlow(
    config: unknown,
    invocation: unknown,
    name: string,
    ...rest: unknown[]
  ): Promise<{ finalPermission: string; pmForcedAsk?: boolean }>;
  firePermissionRequestHook: Opaque<Promise<{ hasDecision: boolean; shouldAllow?: boolean }>>;
  resolveSubagentApprovalMode(): string;
  getTrustedDerivedApprovalMode(): string;
  AgentTool: Class<{
    validateToolParams(params: {
      subagent_type?: string;
      isolation?: string;
      run_in_background?: boolean;
    }): string | null;
  }>;

  loadServerHierarchicalMemory: Opaque;
  SkillManager: Class<{ loadSkillsFromDir(folder: string, level: string): Promise<{ filePath: string }[]> }>;
  SubagentManager: Class<{ listSubagentsAtLevel(level: string): Promise<unknown[]> }>;
  mergeSettings(
    system: object,
    defaults: object,
    user: object,
    workspace: { hooks?: object; mcpServers?: object },
    isTrusted: boolean,
  ): object;
  findEnvFiles(): string[];
  getRecentGitStatus(): string | null;

  McpClientManager: Class<
    Record<'discoverAllMcpTools' | 'discoverAllMcpToolsIncremental', (config: object) => unknown>
  >;
  assembleMcpServers(ofSettings: Servers, workspace: string, ofSession?: Servers): Servers;
  getPendingGatedMcpServers(): string[];

  Session: Class<Session>;
  SubAgentTracker: Class<{ setup: Opaque; onPermissionCancel: unknown }>;
}

export type QwenPatch = Patch<Qwen>;
