import type { Call, CallTerms, Tool } from '../neutral.ts';
import { RequestError } from '../served/served-api.ts';
import { fieldsOf } from './json.ts';
import { outputRequestOf } from './request/response-format.ts';
import { asObjectSchema } from './request/schemas.ts';
import type { Target } from './vendor.ts';

/** Of tools and of their parameters, together. A thousand tools have about a third as many. */
const MAX_NAMES = 20_000;

/**
 * What the reply to a call depends on, with only the names of its schemas, since the reply is read on the event loop.
 * Throws a `RequestError` if even those are too many.
 */
export function termsOf(call: Call, target: Target): CallTerms {
  let names = 0;
  const tools = call.tools.map(({ name, declared, inputSchema }): Tool => {
    const parameters = Object.keys(fieldsOf(asObjectSchema({ ...inputSchema }).properties));
    names += 1 + parameters.length;
    if (names > MAX_NAMES)
      throw new RequestError(
        `A translated call may have ${MAX_NAMES} tools and parameters in all. Offer fewer tools.`,
      );
    const properties = Object.fromEntries(parameters.map((each) => [each, true]));
    return { type: 'function', name, declared, inputSchema: { type: 'object', properties } };
  });
  const { responseFormat: format } = outputRequestOf(call, target);
  const hasSchema = format?.type === 'json' && format.schema;
  const responseFormat = hasSchema ? { ...format, schema: { type: 'object' as const } } : format;
  return { model: call.model, isStreamed: call.isStreamed, tools, responseFormat };
}
