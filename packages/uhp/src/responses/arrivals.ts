import type { Execution, ExecutionQuery } from '@harness-runtime/protocol';
import type { Scope } from './reader.ts';

/** How far behind a newer one an execution of another node may be committed, with the difference of their clocks. */
const LATE_MS = 2000;

/** Gives a function that finds, oldest first, each of the caller's executions that has been created since. */
export async function watchArrivals(scope: Scope): Promise<() => Promise<Execution[]>> {
  const mayBeLate = scope.context.store.cluster !== undefined;
  let [newest] = (await scope.call.runtime.listExecutions({ limit: 1 })).executions;
  let seen = new Set<string>();
  let lookedAt = Date.now();

  async function look(): Promise<Execution[]> {
    const horizon = lookedAt - LATE_MS;
    lookedAt = Date.now();
    const recent: Execution[] = [];
    let isKnown = false;
    for await (const execution of listed(scope, { limit: mayBeLate ? 20 : 5 })) {
      // The time marks the place as well as the id, since that execution may have been deleted.
      isKnown ||=
        newest !== undefined && (execution.id === newest.id || execution.createdAt < newest.createdAt);
      if (isKnown && !(mayBeLate && Date.parse(execution.createdAt) >= horizon)) break;
      recent.push(execution);
    }
    const arrived = recent.filter(({ id }) => !seen.has(id));
    seen = new Set(recent.map(({ id }) => id));
    newest = recent[0] ?? newest;
    return arrived.reverse();
  }

  if (mayBeLate) await look();
  return look;
}

export async function* listed({ call }: Scope, query: ExecutionQuery): AsyncGenerator<Execution> {
  let cursor: string | undefined;
  do {
    const page = await call.runtime.listExecutions({ ...query, cursor });
    yield* page.executions;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
