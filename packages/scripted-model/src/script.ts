import { z } from 'zod';
import { HttpError } from './model-call.ts';

const toolFields = {
  run: z.string().min(1).optional(),
  write: z.strictObject({ path: z.string().min(1), content: z.string() }).optional(),
  read: z.strictObject({ path: z.string().min(1) }).optional(),
  ask: z.strictObject({ question: z.string(), options: z.array(z.string()) }).optional(),
  plan: z.array(z.string()).min(1).optional(),
  skill: z
    .strictObject({ name: z.string().regex(/^[\w-]+$/), file: z.string().min(1).optional() })
    .optional(),
  mcp: z
    .strictObject({
      server: z.string().min(1),
      tool: z.string().min(1),
      description: z.string().min(1).optional(),
      input: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
  tool: z
    .strictObject({
      name: z.string().min(1),
      input: z.union([z.record(z.string(), z.unknown()), z.string()]).optional(),
      namespace: z.string().optional(),
    })
    .optional(),
};
const TOOL_KEYS = Object.keys(toolFields);
const ACTION_KEYS = [...TOOL_KEYS, 'json', 'parallel', 'fail', 'hang', 'stop'];

function countKeys(step: Record<string, unknown>, keys: string[]): number {
  return keys.filter((key) => step[key] !== undefined).length;
}

const ToolStep = z
  .strictObject(toolFields)
  .refine((step) => countKeys(step, TOOL_KEYS) === 1, `Give exactly one of ${TOOL_KEYS.join(', ')}`);
export type ToolStep = z.infer<typeof ToolStep>;

const Fail = z
  .strictObject({
    status: z.int().min(400).max(599).optional(),
    as: z.enum(['bad-key', 'no-credit', 'overloaded', 'empty', 'dropped']).optional(),
    retryAfter: z.number().nonnegative().optional(),
    times: z.int().min(1).optional(),
  })
  .refine((fail) => countKeys(fail, ['status', 'as']) === 1, 'Give exactly one of status, as');
export type Fail = z.infer<typeof Fail>;

export const Limits = z.strictObject({
  windowTokens: z.int().min(1).optional(),
  images: z.boolean().optional(),
  toolNameLength: z.int().min(1).optional(),
  blockedWord: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
});
export type Limits = z.infer<typeof Limits>;

const Step = z
  .strictObject({
    ...toolFields,
    think: z.string().optional(),
    say: z.string().optional(),
    recall: z.string().min(1).optional(),
    find: z.string().min(1).optional(),
    echo: z.string().min(1).optional(),
    json: z.unknown().optional(),
    parallel: z.array(ToolStep).min(1).optional(),
    fail: Fail.optional(),
    stop: z.enum(['cut', 'refusal']).optional(),
    limits: Limits.optional(),
    delayMs: z.int().min(0).max(600_000).optional(),
    hang: z.literal(true).optional(),
    loop: z.literal(true).optional(),
    afterFailedCheck: z.literal(true).optional(),
  })
  .refine(
    (step) => !step.loop || countKeys(step, [...TOOL_KEYS, 'parallel']) > 0,
    'Only a tool call can loop',
  )
  .refine((step) => step.stop !== 'cut' || step.say?.trim(), 'A cut step needs text in say')
  .refine((step) => countKeys(step, ACTION_KEYS) <= 1, `Give at most one of ${ACTION_KEYS.join(', ')}`);
export type Step = z.infer<typeof Step>;

/** Whether the step is the last of its reply. One that only speaks runs on into the next. */
export function endsReply(step: Step): boolean {
  return countKeys(step, ACTION_KEYS) > 0;
}

/** The steps of the turn that follows that many failed checks. */
export function turnOf(steps: Step[], failedChecks: number): Step[] {
  let turn = 0;
  return steps.filter((step) => {
    if (step.afterFailedCheck) turn++;
    return turn === failedChecks;
  });
}

function speaks(step: Step): boolean {
  return countKeys(step, ['think', 'say', 'recall', 'find', 'echo']) > 0;
}

const Steps = z.array(Step).refine(
  (steps) =>
    steps.every((step, index) => {
      const previous = step.afterFailedCheck ? undefined : steps[index - 1];
      return !(step.fail && (speaks(step) || (previous && speaks(previous) && !endsReply(previous))));
    }),
  'A fail step replaces a whole reply, so text cannot share it: put the text on an earlier tool step',
);

export function parseSteps(steps: unknown): Step[] {
  const parsed = Steps.safeParse(steps);
  if (!parsed.success) throw new HttpError(400, `Malformed script: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

// One word with no `@`, `/`, quote or space, which no harness expands and no quoting changes.
const PREFIX = 'model-script:';
const MARKER = new RegExp(`${PREFIX}([\\w-]*)(:end)?`, 'g');

/**
 * Encodes steps as text that can stand anywhere in a prompt. Throws on a malformed step.
 *
 * @example script({ say: 'Looking.', run: 'ls' }, { say: 'Found {{result}}' })
 */
export function script(...steps: Step[]): string {
  return `${PREFIX}${Buffer.from(JSON.stringify(parseSteps(steps))).toString('base64url')}:end`;
}

export function hasScript(text: string): boolean {
  return text.includes(PREFIX);
}

export function withoutScripts(text: string): string {
  return text.replace(MARKER, ' ');
}

export function lastScriptIn(text: string): { steps: Step[]; textBefore: string; textAfter: string } {
  const marker = [...text.matchAll(MARKER)].at(-1);
  const advice = 'Put the text from script() in the prompt whole and unchanged.';
  if (!marker?.[2]) throw new HttpError(400, `Malformed script: it is cut short. ${advice}`);
  let steps: unknown;
  try {
    steps = JSON.parse(Buffer.from(marker[1] ?? '', 'base64url').toString());
  } catch {
    throw new HttpError(400, `Malformed script: it is not JSON in base64url. ${advice}`);
  }
  return {
    steps: parseSteps(steps),
    textBefore: text.slice(0, marker.index),
    textAfter: text.slice(marker.index + marker[0].length),
  };
}
