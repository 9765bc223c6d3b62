// The tools of both OpenAI APIs. Each kind becomes a function, and its calls go back to the harness as that kind.
import type { JSONSchema7 } from '@ai-sdk/provider';
import type { Call, CallTerms, Tool } from '../../neutral.ts';
import { type CallPart, parsedInput } from '../blocks.ts';
import type { Draft } from '../draft.ts';
import { type Fields, isObject } from '../fields.ts';
import { inputSchemaAt } from '../schemas.ts';

const FREE_TEXT = `The whole raw text that the tool takes. Where the tool's description asks for text and not JSON, it means this string.`;
const LOCAL_SHELL: JSONSchema7 = {
  type: 'object',
  properties: {
    command: { type: 'array', items: { type: 'string' }, description: 'The program and its arguments.' },
    working_directory: { type: 'string' },
    timeout_ms: { type: 'integer' },
  },
  required: ['command'],
};

/** Chat Completions puts the fields of a tool, a call or a choice under the name of its type. */
export function detailsOf(item: Fields): Fields {
  return item.object('function') ?? item.object('custom') ?? item;
}

/** Gives the names that the tools have in the neutral form. */
export function readTools(tools: Fields[], draft: Draft): string[] {
  return tools.flatMap((tool) => {
    if (tool.get('type') !== 'namespace') return readTool(tool, draft) ?? [];
    const namespace = tool.requiredString('name');
    // What is said of a namespace is said once, with its first tool.
    const preface = tool.string('description');
    return tool
      .objects('tools')
      .flatMap(
        (member, index) => readTool(member, draft, namespace, index === 0 ? preface : undefined) ?? [],
      );
  });
}

function readTool(tool: Fields, draft: Draft, namespace?: string, preface?: string): string | undefined {
  const type = tool.string('type') ?? 'function';
  const details = detailsOf(tool);
  const texts = [preface, details.get('description')].filter((text) => text && typeof text === 'string');
  const description = texts.join('\n\n') || undefined;
  const add = (name: string, kind: string, rest: Omit<Tool, 'type' | 'name'>): string => {
    const declared = namespace || kind !== 'function' ? { name, namespace, kind } : undefined;
    draft.addTool({ name, description, declared, ...rest });
    return draft.toolName(name, namespace);
  };
  if (type === 'function') {
    const inputSchema = inputSchemaAt(details, 'parameters');
    return add(details.requiredString('name'), type, { inputSchema, strict: details.boolean('strict') });
  }
  if (type === 'custom')
    return add(details.requiredString('name'), 'text', { inputSchema: textSchema(details.object('format')) });
  if (type === 'local_shell')
    return add(type, type, {
      description: 'Runs a command, and gives its output.',
      inputSchema: LOCAL_SHELL,
    });
  if (type === 'tool_search' && tool.string('execution') === 'client')
    return add(type, type, { inputSchema: inputSchemaAt(tool, 'parameters') });
  draft.omitTool(type);
  return undefined;
}

/** No other vendor can enforce a grammar, so the model is shown it. */
function textSchema(format: Fields | undefined): JSONSchema7 {
  const grammar = format?.object('grammar') ?? format;
  const definition = grammar?.string('definition');
  const rule = definition
    ? ` It must follow this ${grammar?.string('syntax') ?? 'lark'} grammar:\n${definition}`
    : '';
  const description = FREE_TEXT + rule;
  return {
    type: 'object',
    properties: { input: { type: 'string', description } },
    required: ['input'],
    additionalProperties: false,
  };
}

/** Whether this is the schema that translation gives a tool that takes free text. */
export function isTextSchema({ properties }: JSONSchema7): boolean {
  return String(Object(properties?.input).description).startsWith(FREE_TEXT);
}

export function readToolChoice(request: Fields, draft: Draft): Call['toolChoice'] {
  const modeAt = (holder: Fields, key: string): Call['toolChoice'] => {
    const type = holder.get(key);
    if (type === 'auto' || type === 'none' || type === 'required') return { type };
    return holder.refuse(key, 'must be auto, none or required');
  };
  const nameOf = (tool: Fields): string =>
    draft.toolName(detailsOf(tool).string('name') ?? tool.requiredString('type'), tool.string('namespace'));
  if (typeof request.get('tool_choice') === 'string') return modeAt(request, 'tool_choice');
  const choice = request.object('tool_choice');
  if (choice?.get('type') !== 'allowed_tools') return choice && { type: 'tool', toolName: nameOf(choice) };
  const allowed = choice.object('allowed_tools') ?? choice;
  draft.keepTools(allowed.objects('tools').map(nameOf));
  return modeAt(allowed, 'mode');
}

/** The history may hold arguments that are no JSON object. Other vendors take only an object, so they go inside one. */
export function inputOfArguments(text = ''): unknown {
  try {
    const input: unknown = JSON.parse(text || '{}');
    if (isObject(input)) return input;
  } catch {}
  return { malformed_arguments: text };
}

export function declarationOf({ name }: CallPart, { tools }: CallTerms): NonNullable<Tool['declared']> {
  return tools.find((tool) => tool.name === name)?.declared ?? { name, kind: 'function' };
}

/** If the model gave no `input`, the tool gets the arguments as they are, and its complaint reaches the model. */
export function freeTextOf(call: CallPart): string {
  const input = parsedInput(call);
  return isObject(input) && typeof input.input === 'string' ? input.input : call.input;
}
