import { asOffered, callsFor } from './choose-tool.ts';
import type { FailureCounts } from './failure-counts.ts';
import { brokenLimit, isBlocked } from './limits.ts';
import { type ApiName, type Block, type Entry, HttpError, type ModelCall, type Stop } from './model-call.ts';
import type { Refused } from './refusals.ts';
import { readRetold, tellsOfFailedCheck } from './retold.ts';
import { sampleOf } from './sample-json.ts';
import {
  endsReply,
  type Fail,
  hasScript,
  type Limits,
  lastScriptIn,
  type Step,
  turnOf,
  withoutScripts,
} from './script.ts';

export type Reply =
  | { type: 'answer'; blocks: Block[]; hang?: boolean | undefined; stop?: Stop | undefined }
  | { type: 'refused'; refused: Refused }
  | { type: 'empty' | 'dropped' };

/** What one server plays every call with. */
export interface PlayContext {
  defaultScript: Step[];
  limits: Limits;
  failures: FailureCounts;
}

interface Position {
  steps: Step[];
  earlierTexts: string[];
  results: string[];
  /** What the model said in this turn before a restart. */
  saidEarlier: string[];
  /** What the model has said since the script. */
  said: string;
}

/** Decides the reply from the request, so retries, forks and parallel conversations need no care. */
export function play(api: ApiName, call: ModelCall, body: unknown, context: PlayContext): Reply {
  const json = JSON.stringify(body);
  const position = call.tools.length > 0 ? locate(call.history, context.defaultScript) : undefined;
  const limits = Object.assign(
    {},
    context.limits,
    ...(position?.steps ?? sideSteps(call)).map((step) => step.limits),
  );
  const refused = brokenLimit(limits, api, call, json);
  if (refused) return { type: 'refused', refused };
  if (isBlocked(limits, json)) return { type: 'answer', blocks: [], stop: 'refusal' };
  if (!position) {
    const text = call.outputSchema ? JSON.stringify(sampleOf(call.outputSchema)) : 'Scripted reply';
    return { type: 'answer', blocks: [{ type: 'text', text }] };
  }

  const steps = nextSteps(position, call);
  const place = JSON.stringify([api, position.steps, position.results.length]);
  const fail = context.failures.take(
    place,
    steps.flatMap((step) => step.fail ?? []),
  );
  if (fail) return failure(fail);
  const blocks = steps.flatMap((step) => [
    ...speech(step, position, { call, body, json }),
    ...action(step, call),
  ]);
  const { hang, stop } = steps.at(-1) ?? {};
  if (blocks.length === 0 && !hang && !stop) blocks.push({ type: 'text', text: 'ok' });
  return { type: 'answer', blocks, hang, stop };
}

/** A side request, such as one for a title, may quote only the start of a script. */
function sideSteps({ history }: ModelCall): Step[] {
  try {
    return locate(history, []).steps;
  } catch {
    return [];
  }
}

function failure({ as, status = 500, retryAfter }: Fail): Reply {
  if (!as) throw new HttpError(status, `The script fails this call with status ${status}.`, retryAfter);
  return as === 'empty' || as === 'dropped' ? { type: as } : { type: 'refused', refused: { as } };
}

function locate(history: Entry[], defaultScript: Step[]): Position {
  const scriptAt = history.findLastIndex(({ role, text }) => role === 'user' && hasScript(text));
  const holder = history[scriptAt];
  const start = holder ? scriptAt : newestPromptIndex(history);
  const { steps, textBefore, textAfter } = holder
    ? lastScriptIn(holder.text)
    : { steps: defaultScript, textBefore: '', textAfter: '' };
  const later = history.slice(start + 1);
  const since = (wanted: Entry['role']): string[] =>
    later
      .slice(later.findLastIndex(tellsOfFailedCheck) + 1)
      .flatMap(({ role, text }) => (role === wanted ? [text] : []));
  const before = readRetold(history.slice(0, Math.max(start, 0)), textBefore);
  // A harness that does not remember the task gets the record after it.
  const failedSince = readRetold([], textAfter).failedChecks + later.filter(tellsOfFailedCheck).length;
  const retold = failedSince > 0 ? { results: [], messages: [] } : before;
  return {
    steps: turnOf(steps, before.failedChecks + failedSince),
    earlierTexts: [...history.slice(0, Math.max(start, 0)).map(({ text }) => text), textBefore],
    results: [...retold.results, ...since('result')],
    saidEarlier: retold.messages,
    said: since('assistant').join(''),
  };
}

/** Harnesses add tagged reminders as user text after a tool result; those do not start a turn. */
function newestPromptIndex(history: Entry[]): number {
  let newest = -1;
  let midTurn = false;
  for (const [index, { role, text }] of history.entries()) {
    if (role === 'result') midTurn = true;
    if (role === 'assistant') midTurn = false;
    const isReminder = midTurn && /^\s*(<[\w-]+[\s>]|$)/.test(text);
    if (role === 'user' && !isReminder && !tellsOfFailedCheck({ role, text })) newest = index;
  }
  return newest;
}

function nextSteps({ steps, results, saidEarlier, said }: Position, call: ModelCall): Step[] {
  let unclaimed = results.length;
  let reply: Step[] = [];
  for (const step of steps) {
    // A harness that sends a cut answer back is asking for the rest.
    const isCut = step.stop === 'cut' && said.includes(step.say?.trim() ?? '');
    if (isCut || (step.hang && saidEarlier.includes(step.say ?? ''))) {
      reply = [];
      continue;
    }
    reply.push(step);
    if (!endsReply(step) || step.fail?.times) continue;
    if (step.loop && unclaimed > 0) return [step];
    if (unclaimed <= 0) break;
    unclaimed -= Math.max(callsFor(step, call).length, 1);
    reply = [];
  }
  return unclaimed > 0 ? [] : reply;
}

function speech(
  { think, say, recall, find, echo, delayMs }: Step,
  { earlierTexts, results }: Position,
  { call, body, json }: { call: ModelCall; body: unknown; json: string },
): Block[] {
  const blocks: Block[] = [];
  if (think) blocks.push({ type: 'reasoning', text: think });
  const text = say
    ?.replaceAll('{{effort}}', () => effortIn(body))
    .replaceAll('{{result}}', () => results.at(-1) ?? '');
  if (text) blocks.push({ type: 'text', text, delayMs });
  if (recall) {
    const seen = earlierTexts.some((earlier) => withoutScripts(earlier).includes(recall));
    blocks.push({ type: 'text', text: seen ? 'remembered' : 'forgotten' });
  }
  if (find) {
    const seen = withoutScripts(json).includes(JSON.stringify(find).slice(1, -1));
    blocks.push({ type: 'text', text: seen ? 'present' : 'absent' });
  }
  if (echo) {
    const heard = call.history.filter(({ role }) => role !== 'assistant' && role !== 'call');
    const times = heard.reduce((sum, { text }) => sum + text.split(echo).length - 1, 0);
    blocks.push({ type: 'text', text: Array(times).fill(echo).join('\n') || 'absent' });
  }
  return blocks;
}

/** Each API has its own places for how hard to think. */
function effortIn(body: unknown): string {
  const { thinking, output_config, reasoning, reasoning_effort, generationConfig, messages } = Object(body);
  const { thinkingLevel, thinkingBudget } = generationConfig?.thinkingConfig ?? {};
  // Anthropic's newer models take a change of effort as a message.
  const ofMessage = messages?.findLast?.((message: unknown) => Object(message).output_config)?.output_config;
  const level =
    (ofMessage ?? output_config)?.effort ?? reasoning?.effort ?? reasoning_effort ?? thinkingLevel;
  return String(level ?? thinking?.budget_tokens ?? thinkingBudget ?? 'none');
}

function action(step: Step, call: ModelCall): Block[] {
  const calls = callsFor(step, call);
  if (step.json !== undefined && calls.length === 0) {
    return [{ type: 'text', text: JSON.stringify(step.json), delayMs: step.delayMs }];
  }
  return calls.map((toolCall) => ({ type: 'call', ...asOffered(toolCall, call) }));
}
