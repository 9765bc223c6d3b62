import type { Decision, Policy, ToolCall, ToolKind } from '@harness-runtime/protocol';
import { withinBudget } from './budget.ts';
import { isOfKind, type Rule, type Subject } from './subject.ts';
import { subjectsOf } from './subjects.ts';

export interface Verdict {
  decision: Decision;
  /** The call was too large to judge, so it got the strictest decision that it could have. */
  isOverBudget?: true;
}

const STRICTEST_FIRST = ['deny', 'ask', 'allow'] as const;

export function decide(policy: Policy, call: ToolCall, workspace: string): Verdict {
  if (allowsEveryCall(policy, call.kind)) return { decision: 'allow' };
  const scope = { workspace, rules: rulesFor(policy, call.kind) };
  const fallback = policy.default ?? 'ask';
  const decision = withinBudget(() =>
    strictest(subjectsOf(call, scope).map((subject) => decideSubject(subject, scope.rules, fallback))),
  );
  return decision ? { decision } : { decision: strictestPossible(policy, call.kind), isOverBudget: true };
}

export function allowsEverything(policy: Policy): boolean {
  return policy.default === 'allow' && (policy.rules ?? []).every(({ decision }) => decision === 'allow');
}

/** True when no call of this kind could be held or refused, whatever its input. */
export function allowsEveryCall(policy: Policy, kind: ToolKind): boolean {
  return strictestPossible(policy, kind) === 'allow';
}

function decideSubject(subject: Subject, rules: Rule[], fallback: Decision): Decision {
  const applying: Decision[] = [];
  let isInDoubt = false;
  for (const rule of rules) {
    const fit = subject.fits(rule);
    if (fit === 'yes') applying.push(rule.decision);
    else if (fit === 'maybe') isInDoubt = true;
  }
  const decision = strictest(applying) ?? (subject.needsNoRule ? 'allow' : fallback);
  return decision === 'allow' && isInDoubt ? 'ask' : decision;
}

/** The decision if every restricting rule applied, and no glob allowed. */
function strictestPossible(policy: Policy, kind: ToolKind): Decision {
  const rules = rulesFor(policy, kind);
  const hasGeneralRule = rules.some((rule) => rule.match === undefined && isOfKind(rule, kind));
  const decisions = rules.map(({ decision }) => decision);
  return strictest(hasGeneralRule ? decisions : [...decisions, policy.default ?? 'ask']) ?? 'ask';
}

/** A command also reads and writes files. */
function rulesFor({ rules = [] }: Policy, kind: ToolKind): Rule[] {
  const kinds: ToolKind[] = kind === 'execute' ? [kind, 'read', 'edit'] : [kind];
  return rules.filter((rule) => kinds.some((each) => isOfKind(rule, each)));
}

function strictest(decisions: Decision[]): Decision | undefined {
  return STRICTEST_FIRST.find((decision) => decisions.includes(decision));
}
