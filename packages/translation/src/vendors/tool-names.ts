import { aliasOf, type ModelApi, toolNameFor } from '@harness-runtime/formats/internal';

/** The SDK declares a tool of this name to get structured output from some models. */
const RESERVED_NAME = 'json';
const ANTHROPIC_PARAMETER = /^[\w.-]{1,64}$/;

/**
 * Stands for a call whose arguments were not JSON. No harness has this tool, so nothing runs. The next request then
 * tells the model what was wrong, which a plain retry could not.
 */
export const INVALID_CALL = 'invalid_tool_call';

export function nameForVendor(api: ModelApi, name: string): string {
  return name === RESERVED_NAME ? aliasOf(name) : toolNameFor(api, name);
}

/** Anthropic refuses a tool with a parameter such as `$filter`. It does not check nested names. */
export function parameterForVendor(api: ModelApi, name: string): string {
  return api === 'anthropic' && !ANTHROPIC_PARAMETER.test(name) ? aliasOf(name) : name;
}
