import type { Session, SessionContext, Turn } from '@harness-runtime/core';
import { ProtocolError } from '@harness-runtime/protocol';
import { skillTree } from '@harness-runtime/providers/internal';
import type { ModelMessage } from 'ai';
import { openHistory } from './context/history.ts';
import { buildSystemPrompt, outputInstructions } from './context/system-prompt.ts';
import { runTask } from './loop.ts';
import type { McpConnection } from './mcp/servers.ts';
import { type Endpoint, onlyModel } from './model/endpoint.ts';
import { openModel } from './model/language-model.ts';
import { Reporter } from './reporter.ts';
import { DIALOGUE_TOOLS } from './tools/dialogue-tools.ts';
import { editTools } from './tools/edit-tools.ts';
import { fetchTool } from './tools/fetch-page.ts';
import { gitDiffTool } from './tools/git-diff.ts';
import { readTools } from './tools/read-tools.ts';
import { shellTool } from './tools/shell.ts';
import type { Tools, Workbench } from './tools/tool.ts';
import { Worker } from './worker/worker.ts';

const SKILLS_FOLDER = 'skills';
const MAX_OUTPUT_LENGTH = 30_000;

export interface SessionSettings {
  endpoint: Endpoint;
  env: Readonly<Record<string, string>> | undefined;
  contextWindow: number;
}

export async function openSession(context: SessionContext, settings: SessionSettings): Promise<Session> {
  const { config, signal } = context;
  const { endpoint, contextWindow } = settings;
  const model = await openModel(endpoint, config.model ?? (await onlyModel(endpoint, signal)));
  const bench = await openWorkbench(context, settings);
  const history = await openHistory(bench, context.resumeToken);
  const servers = await connectServers(context, bench);
  const tools: Tools = {
    ...readTools(bench),
    ...editTools(bench),
    git_diff: gitDiffTool(bench),
    shell: shellTool(bench),
    fetch: fetchTool(bench),
    ...DIALOGUE_TOOLS,
    ...Object.assign({}, ...servers.map((server) => server.tools)),
  };

  return {
    resumed: history.resumed,
    async run(turn) {
      const reporter = new Reporter(turn);
      const system = await buildSystemPrompt(config, bench, reporter);
      const { messages, error } = await runTask(
        { model, system, tools, contextWindow, maxOutputLength: bench.maxOutputLength },
        {
          messages: [...history.messages, promptOf(turn)],
          reporter,
          brief: config.outputSchema && outputInstructions(config.outputSchema),
          depth: 0,
        },
      );
      // What the endpoint rejected would fail every later turn too. The core restates such a turn from its log.
      const isRejected = error instanceof ProtocolError && error.code === 'PROVIDER_ERROR';
      if (messages && !isRejected) await history.save(messages, reporter);
      if (error) throw error;
    },
    isAlive: () => servers.every((server) => server.isAlive()),
    close: async () => void (await Promise.allSettled(servers.map((server) => server.close()))),
  };
}

async function openWorkbench(
  { host, config }: SessionContext,
  settings: SessionSettings,
): Promise<Workbench> {
  return {
    host,
    skillsFolder: await host.writeFolder(SKILLS_FOLDER, skillTree(config.skills ?? [])),
    worker: new Worker(host, { env: settings.env, readOnly: [SKILLS_FOLDER] }),
    // Half as many characters as the window has tokens is about a sixth of it.
    maxOutputLength: Math.min(MAX_OUTPUT_LENGTH, Math.floor(settings.contextWindow / 2)),
  };
}

function connectServers({ config, signal }: SessionContext, bench: Workbench): Promise<McpConnection[]> {
  return Promise.all(
    Object.entries(config.mcpServers ?? {}).map(async ([name, server]) =>
      (await import('./mcp/servers.ts')).connectMcp(name, server, bench, signal),
    ),
  );
}

function promptOf({ prompt, images }: Turn): ModelMessage {
  const text = prompt.toWellFormed();
  if (images.length === 0) return { role: 'user', content: text };
  const files = images.map(({ mediaType, data }) => ({ type: 'file' as const, mediaType, data }));
  return { role: 'user', content: [{ type: 'text', text }, ...files] };
}
