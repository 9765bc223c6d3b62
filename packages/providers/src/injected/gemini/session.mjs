/** @import { Acp, Session, Settings } from './types.ts' */
import { wrap } from '../shared/wrap.mjs';

/** @type {Session | undefined} */
let active;

/** The session that was last given a prompt. */
export function activeSession() {
  if (!active) throw new Error('No turn has begun.');
  return active;
}

/**
 * Over ACP, Gemini has no questions, hooks around a call or commands of the project, which it has in a terminal. It has
 * commands that change its own setup, which a prompt must not reach.
 * @param {Acp} acp
 * @param {Settings} settings
 */
export function patchSession(acp, { isTrusted }) {
  const session = acp.Session.prototype;
  acp.mergeExcludeTools = ({ tools }) => tools.exclude ?? [];

  wrap(session, 'prompt', async function (prompt, params) {
    if (active === this) return prompt(params);
    active = this;
    // A change of mode would be reported as words of the model.
    acp.coreEvents.off(acp.CoreEvent.ApprovalModeChanged, this.handleApprovalModeChanged);
    const isResumed = this.chat.getHistory().some(({ role }) => role === 'model');
    const source = isResumed ? acp.SessionStartSource.Resume : acp.SessionStartSource.Startup;
    const started = await this.context.config.getHookSystem()?.fireSessionStartEvent(source);
    const added = started?.getAdditionalContext();
    if (added) params.prompt.push({ type: 'text', text: `<hook_context>${added}</hook_context>` });
    return prompt(params);
  });

  session.runTool = async function (signal, prompt_id, { id, name, args = {} }) {
    const { config } = this.context;
    const scheduler = new acp.Scheduler({
      context: config,
      messageBus: config.getMessageBus(),
      getPreferredEditor: () => undefined,
      schedulerId: acp.ROOT_SCHEDULER_ID,
    });
    const callId = id ?? this.generateCallId(name);
    const request = { callId, name, args, isClientInitiated: false, prompt_id };
    const calls = await scheduler.schedule([request], signal).finally(() => scheduler.dispose());
    this.context.geminiClient.getChat().recordCompletedToolCalls(config.getActiveModel(), calls);
    return calls.flatMap(({ response }) => response.responseParts);
  };

  session.handleCommand = async function (_, parts) {
    const { config } = this.context;
    const raw = parts[0].text.trim();
    if (!isTrusted || !raw.startsWith('/')) return false;
    const loaders = [new acp.McpPromptLoader(config), new acp.FileCommandLoader(config)];
    const commands = (await acp.CommandService.create(loaders, this.pendingPrompt.signal)).getCommands();
    const { commandToExecute: command, args } = acp.parseSlashCommand(raw, commands);
    const context = {
      services: { agentContext: config, settings: this.settings },
      ui: acp.createNonInteractiveUI(),
      // The shell commands in it are the project's code, as its hooks are.
      session: { sessionShellAllowlist: { has: () => true } },
      invocation: { raw, name: command?.name, args },
    };
    const result = await command?.action?.(context, args);
    if (result?.type === 'submit_prompt') {
      const expanded = [result.content].flat();
      parts.splice(0, 1, ...expanded.map((part) => (typeof part === 'string' ? { text: part } : part)));
    }
    return false;
  };
}
