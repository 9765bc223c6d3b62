import { callsFor } from './choose-tool.ts';
import { type Block, type Entry, HttpError, type ModelCall } from './model-call.ts';
import { sampleOf } from './sample-json.ts';
import { endsReply, hasScript, lastScriptIn, type Step, withoutScripts } from './script.ts';

export interface Reply {
  blocks: Block[];
  hang: boolean;
}

interface Position {
  steps: Step[];
  earlierTexts: string[];
  results: string[];
}

/** Decides the reply from the request alone, so retries, forks and parallel conversations need no care. */
export function play(call: ModelCall, defaultScript: Step[], body: unknown): Reply {
  if (call.tools.length === 0) {
    const text = call.outputSchema ? JSON.stringify(sampleOf(call.outputSchema)) : 'Scripted reply';
    return { blocks: [{ type: 'text', text }], hang: false };
  }
  const position = locate(call.history, defaultScript);
  const steps = nextSteps(position, call);
  const last = steps.at(-1);
  if (last?.fail) {
    const { status, retryAfter } = last.fail;
    throw new HttpError(status, `The script fails this call with status ${status}.`, retryAfter);
  }
  const blocks = steps.flatMap((step) => [...speech(step, position, body), ...action(step, call)]);
  const hang = last?.hang ?? false;
  return { blocks: blocks.length > 0 || hang ? blocks : [{ type: 'text', text: 'ok' }], hang };
}

function locate(history: Entry[], defaultScript: Step[]): Position {
  const scriptAt = history.findLastIndex(({ role, text }) => role === 'user' && hasScript(text));
  const holder = history[scriptAt];
  const start = holder ? scriptAt : newestPromptIndex(history);
  const { steps, textBefore } = holder ? lastScriptIn(holder.text) : { steps: defaultScript, textBefore: '' };
  return {
    steps,
    earlierTexts: [...history.slice(0, Math.max(start, 0)).map(({ text }) => text), textBefore],
    results: history.slice(start + 1).flatMap(({ role, text }) => (role === 'result' ? [text] : [])),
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
    if (role === 'user' && !isReminder) newest = index;
  }
  return newest;
}

function nextSteps({ steps, results }: Position, call: ModelCall): Step[] {
  let unclaimed = results.length;
  let reply: Step[] = [];
  for (const step of steps) {
    reply.push(step);
    if (!endsReply(step)) continue;
    if (step.loop && unclaimed > 0) return [step];
    if (unclaimed <= 0) break;
    unclaimed -= Math.max(callsFor(step, call).length, 1);
    reply = [];
  }
  return unclaimed > 0 ? [] : reply;
}

function speech(
  { think, say, recall, find, delayMs }: Step,
  { earlierTexts, results }: Position,
  body: unknown,
): Block[] {
  const blocks: Block[] = [];
  if (think) blocks.push({ type: 'reasoning', text: think });
  const text = say?.replaceAll('{{result}}', () => results.at(-1) ?? '');
  if (text) blocks.push({ type: 'text', text, delayMs });
  if (recall) {
    const seen = earlierTexts.some((earlier) => withoutScripts(earlier).includes(recall));
    blocks.push({ type: 'text', text: seen ? 'remembered' : 'forgotten' });
  }
  if (find) {
    const seen = withoutScripts(JSON.stringify(body)).includes(JSON.stringify(find).slice(1, -1));
    blocks.push({ type: 'text', text: seen ? 'present' : 'absent' });
  }
  return blocks;
}

function action(step: Step, call: ModelCall): Block[] {
  const calls = callsFor(step, call);
  if (step.json !== undefined && calls.length === 0) {
    return [{ type: 'text', text: JSON.stringify(step.json), delayMs: step.delayMs }];
  }
  return calls.map((toolCall) => ({ type: 'call', ...toolCall }));
}
