import type { LanguageModelV4ToolCall } from '@ai-sdk/provider';
import type { ModelApi } from '@harness-runtime/formats/internal';
import { clip } from '@harness-runtime/util/internal';
import type { Tool } from '../../neutral.ts';
import { type Fields, fieldsOf, isFields, mapKeys, parseJson } from '../json.ts';
import { asObjectSchema } from '../request/schemas.ts';
import { INVALID_CALL, nameForVendor, parameterForVendor } from '../tool-names.ts';

const MAX_QUOTED_LENGTH = 2000;

interface HarnessCall {
  name: string;
  input: string;
  notice?: string;
}

/** A call under the harness's own names. One of an unknown tool passes, and the harness tells the model so. */
export function callForHarness(call: LanguageModelV4ToolCall, tools: Tool[], api: ModelApi): HarnessCall {
  const tool = tools.find(({ name }) => nameForVendor(api, name) === call.toolName);
  const name = tool?.name ?? call.toolName;
  const parsed = parseJson(call.input);
  const input = isFields(parsed) ? parsed : meantBy(call.input, parsed, tool);
  if (!input) {
    return {
      name: INVALID_CALL,
      input: JSON.stringify({ tool: name, arguments: clip(call.input, MAX_QUOTED_LENGTH) }),
      notice: `The model called ${clip(name, 100)} with arguments that are not a JSON object. The tool did not run, and the model is told so.`,
    };
  }
  const parameters = Object.keys(fieldsOf(asObjectSchema({ ...tool?.inputSchema }).properties));
  const trueNames = new Map(parameters.map((each) => [parameterForVendor(api, each), each]));
  const trueName = (key: string): string => trueNames.get(key) ?? key;
  // The model's own text is kept where it can be, since parsing rounds a long number.
  const isAsWritten = input === parsed && Object.keys(input).every((key) => trueName(key) === key);
  return { name, input: isAsWritten ? call.input : JSON.stringify(mapKeys(input, trueName)) };
}

/** Mends only what has one meaning: no arguments, an object that is encoded twice, and free text with no wrapping. */
function meantBy(text: string, parsed: unknown, tool: Tool | undefined): Fields | undefined {
  if (!text.trim() || parsed === null) return {};
  const inner = typeof parsed === 'string' ? parseJson(parsed) : undefined;
  if (isFields(inner)) return inner;
  if (tool?.declared?.kind !== 'text' || /^\s*[{[]/.test(text)) return undefined;
  if (typeof parsed === 'string') return { input: parsed };
  return /^\s*"/.test(text) ? undefined : { input: text };
}
