import { validateRequest } from '@harness-runtime/protocol';
import { z } from 'zod';

/** These two are stated here with the other limits, and enforced by whichever transport reads the body. */
export const MAX_BODY_BYTES = 8 * 2 ** 20;
export const MAX_JSON_VALUES = 20_000;
export const MAX_PAGE_SIZE = 1000;
export const DEFAULT_PAGE_SIZE = 100;
export const MAX_MESSAGE_LENGTH = 2 ** 20;
export const MAX_EVENT_LENGTH = 32 * 2 ** 20;
/** The inputs that `:steer` may add to one execution, and the UTF-16 code units of each. */
export const MAX_STEERS = 256;
export const MAX_STEER_LENGTH = 2 ** 18;
/** Of a longer input, a search sees half as many bytes of UTF-8 at each end. */
export const MAX_SEARCHED_BYTES = 2 ** 17;
/** The distinct words by which one input is found, and those that one search may ask for. */
export const MAX_SEARCHED_WORDS = 8192;
export const MAX_QUERY_WORDS = 64;
/** The keys of one record's metadata that a filter sees. */
export const MAX_FILTERED_KEYS = 256;
/** The end of a check's output that is logged, and that the agent is given. */
export const MAX_CHECK_OUTPUT_LENGTH = 2 ** 14;
/** The start and the end of one setup command's output that are logged. */
export const MAX_SETUP_OUTPUT_START = 2 ** 20;
export const MAX_SETUP_OUTPUT_END = 2 ** 14;
/** For each of: unfinished messages, unfinished tool calls and pending actions of one execution. */
export const MAX_OPEN_ITEMS = 1000;

const milliseconds = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const RuntimeLimitsSchema = z.strictObject({
  concurrency: z.int().min(1).default(32).describe('Executions that run at once. Later ones wait in order.'),
  maxQueued: z
    .int()
    .min(0)
    .default(10_000)
    .describe('Executions that wait for their turn. One more is refused with 429 and Retry-After.'),
  maxIdleSessions: z
    .int()
    .min(0)
    .default(32)
    .describe('Harness processes kept warm between turns. The least recently used closes first.'),
  idleSessionMs: milliseconds
    .default(10 * 60_000)
    .describe('How long a harness stays warm after a turn. A later turn resumes it in a new process.'),
  suspendAfterMs: milliseconds
    .default(30 * 60_000)
    .describe(
      'How long an action waits before its harness and its slot are freed; at most a minute while other work needs the slot, and a second if that is the work of a tenant with fewer slots. The action stays pending.',
    ),
  maxSilenceMs: milliseconds
    .min(1)
    .default(30 * 60_000)
    .describe('How long a harness may say nothing, with no tool call open and no action pending.'),
  maxSetupMs: milliseconds
    .min(1)
    .default(2 * 60 * 60_000)
    .describe("How long the commands of an environment's setup may take together. Setup then fails."),
  maxCheckMs: milliseconds
    .min(1)
    .default(60 * 60_000)
    .describe('How long one run of a check may take. It is then stopped, and counts as failed.'),
  stopGraceMs: milliseconds
    .default(3000)
    .describe('How long a harness is given to stop its turn, and then to exit, before it is killed.'),
  maxOutputLength: z
    .int()
    .min(1)
    .default(2 ** 30)
    .describe('UTF-16 code units of event data in one execution. Past it, the execution fails.'),
});

export type RuntimeLimits = z.output<typeof RuntimeLimitsSchema>;

export function resolveLimits(limits: Partial<RuntimeLimits> = {}): RuntimeLimits {
  return RuntimeLimitsSchema.parse(validateRequest(RuntimeLimitsSchema, limits, 'limits'));
}
