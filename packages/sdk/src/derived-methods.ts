import type { Route } from '@harness-runtime/protocol';
import { etagOf } from '@harness-runtime/protocol/internal';
import type { z } from 'zod';
import type { RequestOptions, Transport } from './transport.ts';

type Ids<Path> = Path extends `${string}{${string}}${infer Rest}` ? [id: string, ...Ids<Rest>] : [];

type Input<Of extends Route> = Of extends { body: z.ZodType }
  ? [request: z.input<Of['body']>]
  : Of extends { query: z.ZodType }
    ? [query?: Omit<z.input<Of['query']>, 'format'>]
    : [];

type Reply<Of extends Route> = Of extends { reply: z.ZodType } ? z.output<Of['reply']> : undefined;

export interface ConditionalOptions extends RequestOptions {
  /**
   * Writes only if the record still has this `updatedAt`, or with `null` only if there is none. Otherwise it rejects
   * with PRECONDITION_FAILED. It is not sent again after a lost connection.
   */
  ifUpdatedAt?: string | null | undefined;
}

type Options<Of extends Route> = Of extends { versioned: true; method: 'PUT' | 'DELETE' }
  ? ConditionalOptions
  : RequestOptions;

/** A method for each JSON route: the ids of its path, then its body or its query, then options. */
export type Methods<Routes extends Record<string, Route>> = {
  [Name in keyof Routes as Routes[Name] extends { download: object } | { upload: true } ? never : Name]: (
    ...parameters: [...Ids<Routes[Name]['path']>, ...Input<Routes[Name]>, options?: Options<Routes[Name]>]
  ) => Promise<Reply<Routes[Name]>>;
};

/** Most POSTs would make a second thing, so they are not sent again after a lost connection. */
export function methodsOf<Routes extends Record<string, Route>>(
  routes: Routes,
  transport: Transport,
): Methods<Routes> {
  const methodOf = (route: Route) => {
    const names = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
    return (...given: unknown[]): Promise<unknown> => {
      const parameters = Object.fromEntries(names.map((name) => [name, given.shift()]));
      const input = route.body || route.query ? ((given.shift() ?? {}) as object) : {};
      const { signal, ifUpdatedAt } = (given[0] ?? {}) as ConditionalOptions;
      return transport.request({
        route,
        parameters,
        ...(route.body ? { body: input } : { query: input }),
        ...(route.method === 'POST' && !route.patient && { once: true }),
        ...(ifUpdatedAt !== undefined && { headers: conditionOf(ifUpdatedAt), once: true }),
        signal,
      });
    };
  };
  const json = Object.entries(routes).filter(([, route]) => !route.download && !route.upload);
  return Object.fromEntries(
    json.map(([name, route]) => [name, methodOf(route)]),
  ) as unknown as Methods<Routes>;
}

function conditionOf(updatedAt: string | null): Record<string, string> {
  return updatedAt === null ? { 'if-none-match': '*' } : { 'if-match': etagOf({ updatedAt }) };
}
