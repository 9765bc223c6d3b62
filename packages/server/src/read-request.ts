import { MAX_BODY_BYTES } from '@harness-runtime/core/internal';
import { ProtocolError } from '@harness-runtime/protocol';

const NUMERIC_PARAMETERS = new Set(['limit', 'after']);

/** The query as the schemas expect it. A value that is not a number stays text, for the schema to refuse by name. */
export function readQuery(url: string): Record<string, unknown> {
  const query = new Map<string, unknown>();
  for (const [name, value] of new URL(url).searchParams) {
    if (query.has(name)) throw invalid(`the parameter ${JSON.stringify(name.slice(0, 100))} is given twice`);
    query.set(name, NUMERIC_PARAMETERS.has(name) && /^-?\d+$/.test(value) ? Number(value) : value);
  }
  return Object.fromEntries(query);
}

/** Reads JSON whatever the Content-Type says. An empty body reads as `{}`. */
export async function readBody(request: Request): Promise<unknown> {
  if (Number(request.headers.get('content-length')) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      size += chunk.byteLength;
      if (size > MAX_BODY_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    throw invalid('the body broke off');
  }
  if (size > MAX_BODY_BYTES) throw tooLarge();
  try {
    return size === 0
      ? {}
      : JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    throw invalid(`the body is not JSON in UTF-8 (${(error as Error).message})`);
  }
}

export function readLastEventId(request: Request): number | undefined {
  const header = request.headers.get('last-event-id');
  if (!header) return undefined;
  if (!/^\d{1,15}$/.test(header)) throw invalid('Last-Event-ID must be the sequence of an event');
  return Number(header);
}

function invalid(why: string): ProtocolError {
  return new ProtocolError('VALIDATION_ERROR', `Invalid request: ${why}.`);
}

function tooLarge(): ProtocolError {
  return new ProtocolError(
    'PAYLOAD_TOO_LARGE',
    `The body is larger than the limit of ${MAX_BODY_BYTES} bytes.`,
    {
      details: { limit: 'maxBodyBytes', value: MAX_BODY_BYTES },
    },
  );
}
