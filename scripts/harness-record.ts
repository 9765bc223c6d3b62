import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { ModelApiSchema } from '../packages/cli/src/config/provider-schema.ts';
import { HARNESSES, type Harness } from '../packages/cli/src/harnesses.ts';
import { servedCapabilities } from '../packages/conformance/src/provider/provider-case.ts';
import type { ModelApi } from '../packages/core/src/index.ts';
import { KNOWN_GAPS, type Result } from './harness-gaps.ts';

export const RESULTS_FILE = `${import.meta.dirname}/../docs/harnesses/matrix.json`;

/** The matrix runs in the sandbox. */
const HOST = { servesTools: true, sandbox: { mayReach: () => true, hasReadOnlyScopes: true } } as const;

/** These also run on each format that they do not speak, through the gateway's translation. */
const TRANSLATED = ['claude-code', 'codex', 'gemini'];

/** One run of the provider suite. Its name is the harness's id, followed by the format if that is not the harness's own. */
export interface Run {
  name: string;
  harness: Harness;
  api?: ModelApi;
}

export const RUNS: Run[] = [
  ...HARNESSES.filter(isRunnable).map((harness) => ({ name: harness.id, harness })),
  ...HARNESSES.filter(({ id }) => TRANSLATED.includes(id)).flatMap((harness) =>
    ModelApiSchema.options
      .filter((api) => !harness.modelApis?.includes(api))
      .map((api) => ({ name: `${harness.id}:${api}`, harness, api })),
  ),
];

export function readResults(): Record<string, Result> {
  return JSON.parse(readFileSync(RESULTS_FILE, 'utf8'));
}

/** One that npm cannot install is never run, and so has no claims in the table. */
function isRunnable({ release, command }: Harness): boolean {
  return release !== undefined || command === undefined;
}

/** The levels that a runtime serves for it, with those that the core emulates. */
export function claimsOf(harness: Harness): Record<string, string> {
  return servedCapabilities({ provider: harness.create(), host: HOST });
}

/** The runs whose version or claims are not those that were shown, or that fail a case with no excuse. */
export function unprovenHarnesses(): string[] {
  const results = readResults();
  const isProven = (harness: Harness, result: Result | undefined): boolean =>
    result !== undefined &&
    result.version === harness.release?.version &&
    isDeepStrictEqual(result.capabilities, claimsOf(harness)) &&
    result.failed.every((name) => KNOWN_GAPS[harness.id]?.includes(name));
  return RUNS.filter(({ name, harness }) => !isProven(harness, results[name])).map(({ name }) => name);
}
