/** @import { EditArguments, Kimi } from './types.ts' */
import { diffContent } from '../shared/diff.mjs';
import { wrap } from '../shared/wrap.mjs';
import { idOf, parentCalls, watching } from './events.mjs';

/**
 * Kimi approves reads, fetches and every edit in a git repository by itself. It parses the permission rules of its
 * config but never applies them, and a hook that waits ten minutes counts as a yes. Its requests lack the arguments.
 * @param {Kimi} kimi
 */
export function askAlways(kimi) {
  /** @type {Map<string, EditArguments>} */
  const asked = new Map();
  kimi.AgentPermissionPolicyService.prototype.evaluate = async () => ({
    policyName: 'fallback-ask',
    result: { kind: 'ask' },
  });
  kimi.PermissionApprovalRequested = watching(kimi.PermissionApprovalRequested, (request) =>
    asked.set(idOf(kimi, request), request.toolInput),
  );
  kimi.buildPermissionToolCallUpdate = (request) => {
    const { agentId, toolName: name } = request;
    const { path } = request.display;
    const toolCallId = idOf(kimi, request);
    const rawInput = asked.get(toolCallId);
    asked.delete(toolCallId);
    return {
      toolCallId,
      parentCallId: parentCalls.get(agentId),
      title: name,
      name,
      rawInput,
      locations: path && [{ path }],
      content: path && rawInput ? changesOf(name, rawInput, path) : [],
    };
  };
  // Its own request holds only the first question, and takes no answer but one of the options.
  kimi.AcpInteractionBridge.prototype.handleQuestion = async function ({ questions }) {
    const toolCall = { toolCallId: 'question', _meta: { questions } };
    const { _meta } = await this.conn.requestPermission({ sessionId: this.sessionId, toolCall, options: [] });
    if (!_meta?.answers) return null;
    return Object.fromEntries(
      Object.entries(_meta.answers).map(([index, text]) => [questions[Number(index)]?.question, text]),
    );
  };
  wrap(kimi, 'permissionResponseToApprovalResponse', (read, request, response) => ({
    ...read(request, response),
    feedback: response._meta?.reason,
  }));
}

/**
 * @param {string} name
 * @param {EditArguments} args
 * @param {string} path
 */
function changesOf(name, args, path) {
  if (name === 'Write')
    return diffContent(path, (oldText) => (args.mode === 'append' ? (oldText ?? '') : '') + args.content);
  if (name !== 'Edit') return [];
  const replace = args.replace_all ? 'replaceAll' : 'replace';
  return diffContent(path, (oldText) => (oldText ?? '')[replace](args.old_string, () => args.new_string));
}
