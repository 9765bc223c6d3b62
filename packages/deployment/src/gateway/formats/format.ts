import type { Usage } from '@harness-runtime/protocol';
import { z } from 'zod';

export type Body = Record<string, unknown>;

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
  /** Takes one event of a stream, or a whole reply. */
  read(frame: Body): Reading;
  errorBody(status: number, message: string): object;
}

export interface Reading {
  /** Running totals for the call. */
  usage?: { [Field in keyof Usage]?: number | undefined } | undefined;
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

export function sumOfKnown(counts: (number | undefined)[]): number | undefined {
  const known = counts.filter((count) => count !== undefined);
  return known.length > 0 ? known.reduce((sum, count) => sum + count) : undefined;
}

export function isBody(value: unknown): value is Body {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
