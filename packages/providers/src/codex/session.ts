import { join } from 'node:path';
import type { Session, SessionContext } from '@harness-runtime/core';
import { PROTOCOL_VERSION, ProtocolError } from '@harness-runtime/protocol';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { HeldNotices } from '../shared/held-notices.ts';
import { JsonRpcError, type RequestId, startJsonRpc } from '../shared/json-rpc.ts';
import { withLogin } from '../shared/login.ts';
import { withoutSecrets } from '../shared/mcp-secrets.ts';
import { ActiveTurn, DECLINE, DECLINE_MCP, NO_ANSWERS, TASK_IS_OVER } from './active-turn.ts';
import { RULES_FOLDER, SKILLS_FOLDER, SUBAGENTS_FOLDER, writeConfig } from './config.ts';
import { CODEX } from './entry.ts';
import { GATE_FOLDER, serveGate } from './gate.ts';
import { serverRefusal } from './mcp-servers.ts';
import { TokenUsage, threadOf } from './messages.ts';
import { CATALOGUE_FOLDER, writeCatalogue } from './model-catalogue.ts';
import { Subagents } from './subagents.ts';
import { openThread } from './thread.ts';
import { threadSettings } from './thread-settings.ts';
import { Translator } from './translator.ts';
import { UsageMeter } from './usage.ts';

export async function openSession(
  context: SessionContext,
  command: string,
  options: HarnessOptions,
): Promise<Session> {
  const { host, config } = context;
  const usage = new UsageMeter();
  const notices = new HeldNotices();
  let active: ActiveTurn | undefined;

  function onNotification(method: string, params: unknown): void | Promise<void> {
    if (active?.owns(params)) return active.onNotification(method, params);
    const total =
      method === 'thread/tokenUsage/updated' && TokenUsage.safeParse(params).data?.tokenUsage.total;
    if (total) usage.pass(threadOf(params), total);
  }

  function onRequest(method: string, params: unknown, id: RequestId): Promise<object> | undefined {
    const owner = active?.owns(params) ? active : undefined;
    switch (method) {
      case 'item/commandExecution/requestApproval':
      case 'item/fileChange/requestApproval':
        return owner?.approve(method, params, id) ?? Promise.resolve(DECLINE);
      case 'mcpServer/elicitation/request':
        return owner?.approveMcp(params, id) ?? Promise.resolve(DECLINE_MCP);
      case 'item/tool/requestUserInput':
        return owner?.ask(params, id) ?? Promise.resolve(NO_ANSWERS);
      default:
        return undefined;
    }
  }

  const limits = options.endpoint?.limits;
  const catalogue =
    limits && config.model ? await writeCatalogue(host, command, config.model, limits) : undefined;
  const { codexHome, hasServers, problems, projectModel } = await withLogin(
    CODEX,
    host,
    options,
    (signedIn) => writeConfig(context, options, signedIn, catalogue),
  );
  for (const message of problems) void notices.report({ code: 'HARNESS_WARNING', message }, undefined);
  // Codex runs `git status` at every turn, which would run the repository's clean filters. So it is shown none.
  const env = { ...options.env, GIT_DIR: '/dev/null', CODEX_HOME: codexHome };
  const peer = await startJsonRpc(host, {
    name: 'Codex',
    command: {
      command,
      args: ['app-server'],
      env,
      readOnly: [RULES_FOLDER, SUBAGENTS_FOLDER, GATE_FOLDER, ...(catalogue ? [CATALOGUE_FOLDER] : [])],
    },
    onNotice: (notice) => notices.report(notice, active),
    onNotification,
    onRequest,
  });
  void peer.ended.then((error) => active?.processEnded(error));
  const closeGate = serveGate(host, async (call) =>
    active ? active.approveGated(call, host) : TASK_IS_OVER,
  );
  void peer.ended.then(closeGate);

  const clientInfo = { name: 'harness-runtime', version: PROTOCOL_VERSION };
  await peer.request('initialize', { clientInfo, capabilities: { experimentalApi: true } }).catch(explain);
  peer.notify('initialized');
  const { settings, skillFiles } = await threadSettings(peer, context, options, projectModel).catch(explain);
  const thread = await openThread(peer, context, settings, projectModel).catch(explain);
  const skillPaths = [join(host.home, SKILLS_FOLDER), ...skillFiles];
  const state = { subagents: new Subagents(thread.id), skillPaths, hasServers };
  let savedToken = context.resumeToken;

  return {
    resumed: thread.resumed,
    isAlive: peer.isAlive,
    close: peer.stop,
    async run(turn) {
      await notices.release(turn);
      const saved = savedToken !== thread.resumeToken && turn.saveResumeToken(thread.resumeToken);
      savedToken = thread.resumeToken;
      usage.restart();
      active = new ActiveTurn(turn, peer, thread.id, new Translator(host, usage, config, state));
      try {
        await active.run(config.outputSchema).catch(explain);
      } finally {
        active = undefined;
        await saved;
      }
    },
  };

  function explain(cause: unknown): never {
    if (!(cause instanceof JsonRpcError)) throw cause;
    const message = `Codex refused a request: ${withoutSecrets(cause.message, config.mcpServers ?? {})}`;
    throw serverRefusal(cause, config.mcpServers) ?? new ProtocolError('PROVIDER_ERROR', message);
  }
}
