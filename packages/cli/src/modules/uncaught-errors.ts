import { AsyncLocalStorage } from 'node:async_hooks';
import { pathToFileURL } from 'node:url';
import type { FoundModule } from './find-module.ts';

export type ErrorHandler = (error: unknown) => void;

const current = new AsyncLocalStorage<ErrorHandler | undefined>();
/** By the start of a stack frame's location, for an error that is thrown outside the context of its module. */
const byLocation = new Map<string, ErrorHandler>();

/** `handler` gets every error that `work` leaves uncaught, now or in anything that it starts. With none, nobody does. */
export function runWith<Result>(handler: ErrorHandler | undefined, work: () => Result): Result {
  return current.run(handler, work);
}

/** From now on `handler` also gets each error that the module's own files make, wherever it is thrown. */
export function watchModule({ file, packageDirectory }: FoundModule, handler: ErrorHandler): void {
  if (byLocation.size === 0) process.on('uncaughtExceptionMonitor', route);
  // A package in which this command is installed must not answer for the command's errors.
  const isApart = packageDirectory && !import.meta.filename.startsWith(`${packageDirectory}/`);
  const path = isApart ? `${packageDirectory}/` : file;
  // A frame of CommonJS has a path, and one of an ES module has a URL.
  for (const location of [path, pathToFileURL(path).href]) byLocation.set(location, handler);
}

/** Node calls this before it looks for a listener, and for a rejection too. So any other error still finds none. */
function route(error: unknown): void {
  const handler = current.getStore() ?? handlerByStack(error);
  if (handler) process.once('uncaughtException', () => runWith(undefined, () => handler(error)));
}

function handlerByStack(error: unknown): ErrorHandler | undefined {
  const stack = error instanceof Error ? String(error.stack) : '';
  const origin = /^ +at (?:[^(\n]* \(|async )?((?:file:|\/).*)/m.exec(stack)?.[1];
  return [...byLocation].find(([location]) => origin?.startsWith(location))?.[1];
}
