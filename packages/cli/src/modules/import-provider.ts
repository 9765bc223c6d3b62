import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import type { Provider } from '@harness-runtime/core';
import { ManifestSchema, PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { messageOf } from '@harness-runtime/util/internal';
import { z } from 'zod';
import { ModelApiSchema } from '../config/provider-schema.ts';
import { withinBoundary } from './bounded-provider.ts';
import { ErrorBoundary } from './error-boundary.ts';
import type { FoundModule } from './find-module.ts';
import { watchModule } from './uncaught-errors.ts';

/** Stops with a problem of the module, or of one of the options that it was given. */
export type RefuseModule = (keys: ['module' | 'options', ...PropertyKey[]], problem: string) => never;

/** The module's own code failed as it loaded. The message completes a sentence about the module. */
export class ModuleThrew extends Error {}

const method = z.custom((value) => typeof value === 'function', 'must be a function');

const ProviderShapeSchema = z.object({
  manifest: ManifestSchema,
  open: method,
  probe: method.optional(),
  settings: z
    .object({
      model: z.object({ default: z.string().optional() }).optional(),
      modelApis: z.array(ModelApiSchema).optional(),
      // The module has its own copy of Zod.
      options: z.object({ safeParse: method }).optional(),
    })
    .optional(),
});

const IssuesSchema = z.object({
  issues: z.tuple(
    [z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() })],
    z.unknown(),
  ),
});

/** By file, since a module that two providers name is run once. */
const boundaries = new Map<string, ErrorBoundary>();

/**
 * Runs the module. Its default export is a provider, or a function that makes one from `options`. An error that it
 * leaves uncaught from then on fails its executions, and not the process.
 */
export async function importProvider(
  module: FoundModule,
  options: unknown,
  refuse: RefuseModule,
): Promise<Provider> {
  const { file } = module;
  const boundary = boundaries.get(file) ?? new ErrorBoundary(file);
  boundaries.set(file, boundary);
  watchModule(module, boundary.onError);
  const settled = new AbortController();
  // With nothing left to wait for, Node would end the command in silence and with success.
  const stalled = once(process, 'beforeExit', { signal: settled.signal }).then(() =>
    refuse(['module'], `never gave its provider: ${file} awaits a promise that nothing can settle`),
  );
  const loading = boundary.run(() => load(file, options, refuse));
  return withinBoundary(await Promise.race([loading, stalled]).finally(() => settled.abort()), boundary);
}

async function load(file: string, options: unknown, refuse: RefuseModule): Promise<Provider> {
  const exported = await import(pathToFileURL(file).href).catch((cause) => {
    throw new ModuleThrew(`threw while ${file} was loading: ${reasonOf(cause)}`, { cause });
  });
  // TypeScript's CommonJS output nests its default export.
  const main = exported.default?.__esModule ? exported.default.default : exported.default;
  if (main === undefined) {
    const names = Object.keys(exported).join(', ') || 'nothing';
    refuse(
      ['module'],
      `needs a default export: a provider, or a function that makes one. ${file} exports ${names}`,
    );
  }
  if (typeof main === 'function') return checked(await make(main, options ?? {}, refuse), refuse);
  if (options !== undefined)
    refuse(['options'], 'cannot be passed: the module exports a provider, not a function that makes one');
  return checked(main, refuse);
}

async function make(
  factory: (options: unknown) => unknown,
  options: unknown,
  refuse: RefuseModule,
): Promise<unknown> {
  try {
    return await factory(options);
  } catch (error) {
    const issue = IssuesSchema.safeParse(error).data?.issues[0];
    if (issue) refuse(['options', ...issue.path], `is refused by the module: ${issue.message}`);
    throw new ModuleThrew(`threw while making its provider: ${reasonOf(error)}`, { cause: error });
  }
}

function checked(value: unknown, refuse: RefuseModule): Provider {
  const version = (value as Partial<Provider> | null)?.manifest?.protocolVersion;
  // Before the shape, which a later version of the protocol may have added to. Every earlier one still works.
  if (typeof version === 'string' && version > PROTOCOL_VERSION) {
    refuse(
      ['module'],
      `is written for protocol version ${version}, and this command speaks ${PROTOCOL_VERSION}. Update the command`,
    );
  }
  const { error } = ProviderShapeSchema.safeParse(value);
  if (!error) return value as Provider;
  const faults = error.issues.map(({ path, message }) => `${['provider', ...path].join('.')}: ${message}`);
  return refuse(['module'], `gives no valid provider: ${faults.join('; ')}`);
}

function reasonOf(error: unknown): string {
  const detail = process.env.HARNESS_DEBUG && error instanceof Error ? error.stack : undefined;
  return detail ?? messageOf(error).replace(/\.$/, '');
}
