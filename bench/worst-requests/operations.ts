import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

export interface Operation {
  id: string;
  method: string;
  path: string;
  takesJson: boolean;
}

type Paths = Record<string, Record<string, { operationId?: string; requestBody?: { content: object } }>>;

/** Every operation of every OpenAPI document, so that a new route gets its case or fails the benchmark. */
export function readOperations(): Operation[] {
  return globSync(join(import.meta.dirname, '../../openapi/*.yaml')).flatMap((file) =>
    Object.entries<Paths[string]>(parse(readFileSync(file, 'utf8')).paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, { operationId: id, requestBody }]) => {
        const takesJson = 'application/json' in (requestBody?.content ?? {});
        return id ? { id, method: method.toUpperCase(), path, takesJson } : [];
      }),
    ),
  );
}
