// The program of a thread. It has no import that it can do without, since a request waits for it to start.
import { createContext, Script } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import type { ValidateFunction } from 'ajv';
import { compileOutputSchema } from './compile.ts';

const MAX_ISSUES = 10;

export interface SchemaJob {
  /** As JSON, which is quicker to send than an object. */
  schema: string;
  /** As JSON. Without it, the schema is only compiled. */
  result?: string;
  maxCompileMs: number;
  maxCheckMs: number;
}

export type SchemaAnswer =
  | { kind: 'checked'; issues: { path: string; message: string }[] }
  | { kind: 'invalid'; why: string }
  | { kind: 'slow to compile' | 'slow to check' };

const context = createContext();
const callWork = new Script('work()');

/** A `pattern` as ordinary as `^(\w+\s?)*$` can backtrack for hours. */
function within<Result>(timeout: number, work: () => Result): Result {
  context.work = work;
  try {
    return callWork.runInContext(context, { timeout });
  } finally {
    context.work = undefined;
  }
}

function answer({ schema, result, maxCompileMs, maxCheckMs }: SchemaJob): SchemaAnswer {
  let validate: ValidateFunction;
  try {
    validate = within(maxCompileMs, () => compileOutputSchema(JSON.parse(schema)));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { kind: 'slow to compile' };
    return { kind: 'invalid', why: message.slice(0, 1000) };
  }
  try {
    if (result === undefined || within(maxCheckMs, () => validate(JSON.parse(result))))
      return { kind: 'checked', issues: [] };
  } catch {
    // References that lead in a circle end here too, when the stack is full.
    return { kind: 'slow to check' };
  }
  const issues = (validate.errors ?? [])
    .slice(0, MAX_ISSUES)
    .map(({ instancePath, message }) => ({ path: instancePath, message: message ?? 'is not valid' }));
  return { kind: 'checked', issues };
}

parentPort?.on('message', (job: SchemaJob) => parentPort?.postMessage(answer(job)));
