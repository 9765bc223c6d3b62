import type { Usage } from '@harness-runtime/protocol';
import { z } from 'zod';

export type Body = Record<string, unknown>;

/** All that one call is charged for. `costUsd` is what the endpoint itself says that it cost. */
export interface BilledUsage extends Usage {
  /** The part of `cacheWriteTokens` that is kept for an hour. */
  cacheWrite1hTokens?: number | undefined;
  /** Those that the endpoint ran. */
  webSearches?: number | undefined;
}

/** What the gateway knows of one vendor's API. */
export interface Format {
  defaultBaseUrl: string;
  /** The start of every path that the vendor's SDK expects to find in a base URL. */
  basePath: string;
  /** Matched against the method and the raw path, as in `POST /v1/messages`. A group `model` names the model. */
  billable: RegExp;
  free: RegExp;
  /** Under the base URL. */
  modelsPath: string;
  /** Request fields that would spend past the meter, or reach what is stored in the key's account. */
  refusedFields: readonly string[];
  /** Sent unless the harness sends its own. */
  defaultHeaders?: Record<string, string>;
  keyHeader(apiKey: string): Record<string, string>;
  /** Changes a billable request so that it can be metered. */
  prepare?(body: Body): Body;
  /** Changes a request that OpenAI's own endpoint is known to refuse. */
  adaptForOpenAi?(body: Body): Body;
  /** Takes one event of a stream, or a whole reply. */
  read(frame: Body): Reading;
  errorBody(status: number, message: string): object;
}

export interface Reading {
  /** Running totals for the call. */
  usage?: { [Field in keyof BilledUsage]?: number | undefined } | undefined;
  /** Whether `usage` covers the whole reply. */
  isComplete?: boolean;
  /** A harness acts on this event without waiting for the connection to end. */
  isLast?: boolean;
  /** The part that holds what the model wrote, from which missing usage is estimated. */
  output?: unknown;
}

/** A count that is missing or makes no sense is unknown. */
export const Count = z.int().min(0).optional().catch(undefined);

export function lenient<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodCatch<z.ZodOptional<z.ZodObject<Shape>>> {
  return z.object(shape).optional().catch(undefined);
}

const Dollars = z.number().min(0).optional().catch(undefined);
const StatedCost = lenient({
  cost: Dollars,
  is_byok: z.boolean().optional().catch(undefined),
  cost_details: lenient({ upstream_inference_cost: Dollars }),
});

/** What a router such as OpenRouter adds to a usage. With the user's own vendor key, `cost` is only its fee. */
export function statedCost(usage: unknown): number | undefined {
  const { cost, is_byok, cost_details } = StatedCost.parse(usage) ?? {};
  return is_byok ? sumOfKnown([cost, cost_details?.upstream_inference_cost]) : cost;
}

export function sumOfKnown(counts: (number | undefined)[]): number | undefined {
  const known = counts.filter((count) => count !== undefined);
  return known.length > 0 ? known.reduce((sum, count) => sum + count) : undefined;
}

export function isBody(value: unknown): value is Body {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
