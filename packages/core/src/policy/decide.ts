import type { Decision, Policy, ToolCall, ToolKind } from '@harness-runtime/protocol';
import { type Subject, subjectsOf } from './subjects.ts';

type Rule = NonNullable<Policy['rules']>[number];

export function decide(policy: Policy, call: ToolCall, workspace: string): Decision {
  const rules = (policy.rules ?? []).filter(({ kind }) => kind === undefined || kind === call.kind);
  const fallback = policy.default ?? 'ask';
  const subjects = subjectsOf(call, workspace);
  if (subjects.length === 0) return decideBlind(rules, fallback);

  const decisions = subjects.map((subject) => {
    if (subject.isUnreadable) return decideBlind(rules, fallback);
    const byRule = strictest(rules.filter((rule) => applies(rule, subject)).map(({ decision }) => decision));
    return byRule ?? (call.kind === 'read' && subject.insideWorkspace ? 'allow' : fallback);
  });
  return strictest(decisions) ?? fallback;
}

export function allowsEverything(policy: Policy): boolean {
  return policy.default === 'allow' && (policy.rules ?? []).every(({ decision }) => decision === 'allow');
}

/** True when no call of this kind could be held or refused, whatever its input. */
export function allowsEveryCall(policy: Policy, kind: ToolKind): boolean {
  const rules = (policy.rules ?? []).filter((rule) => rule.kind === undefined || rule.kind === kind);
  return decideBlind(rules, policy.default ?? 'ask') === 'allow';
}

/** `mcp__server__tool` is also named by `mcp__server` and by `tool`. */
export function isAmong(tools: readonly string[], { kind, name }: ToolCall): boolean {
  return tools.some(
    (tool) =>
      name === tool || (kind === 'mcp' && (name.startsWith(`${tool}__`) || name.endsWith(`__${tool}`))),
  );
}

/** A restricting glob might have matched a call that hides its subject, so such a call is never just allowed. */
function decideBlind(rules: Rule[], fallback: Decision): Decision {
  const general = rules.filter(({ match }) => match === undefined).map(({ decision }) => decision);
  const decision = strictest(general) ?? fallback;
  return decision === 'allow' && rules.some((rule) => rule.decision !== 'allow') ? 'ask' : decision;
}

function applies({ match, decision }: Rule, subject: Subject): boolean {
  if (match === undefined) return true;
  return decision === 'allow' ? subject.isAllowedBy(match) : subject.isRestrictedBy(match);
}

function strictest(decisions: Decision[]): Decision | undefined {
  return (['deny', 'ask', 'allow'] as const).find((decision) => decisions.includes(decision));
}
