import { Request, WORDING } from './anthropic-shape.ts';
import { checkTurns } from './anthropic-turns.ts';
import { hasOpenObject, malformation, propertiesOf, type Schema, schemasIn } from './json-schema.ts';
import { firstRepeated, readShape, refuse } from './shape.ts';
import type { Received, Thinking } from './vendor.ts';

const MAX_CACHE_MARKS = 4;
const PROPERTY = /^[a-zA-Z0-9_.-]{1,64}$/;
/** `JSON.stringify` escapes a surrogate only when it is alone. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;
const BETAS = { context_management: 'context-management', mcp_servers: 'mcp-client' } as const;
const NOT_IN_GRAMMARS = ['minimum', 'maximum', 'multipleOf', 'maxItems', 'oneOf', 'not'];

export function checkAnthropic({ body, headers }: Received): Thinking {
  if (!headers['anthropic-version']) refuse('anthropic-version: header is required');
  if (LONE_SURROGATE.test(JSON.stringify(body)))
    refuse('The request body is not valid JSON: no low surrogate in string');
  const request = readShape(Request, body, WORDING);
  const betas = String(headers['anthropic-beta']);
  for (const [field, beta] of Object.entries(BETAS))
    if (field in request && !betas.includes(beta)) refuse(WORDING.unknown([], field));
  checkTools(request);
  checkTurns(request);
  checkCacheMarks(request);
  checkThinking(request, betas.includes('interleaved-thinking'));
  checkGeneration(request);
  const { thinking, output_config } = request;
  if (output_config?.format) checkGrammar('output_config.format.schema', output_config.format.schema);
  const isOn = thinking?.type === 'enabled' || thinking?.type === 'adaptive';
  const display =
    (isOn && thinking.display) || (generationOf(request.model) >= 4.7 ? 'omitted' : 'summarized');
  return { isShown: isOn && display !== 'omitted', isAlways: thinking?.type === 'enabled', isOff: !isOn };
}

function checkTools({ tools, tool_choice: choice }: Request): void {
  const names = tools.map(({ name }) => name);
  if (firstRepeated(names)) refuse('tools: Tool names must be unique.');
  if (choice?.type === 'tool' && !names.includes(choice.name) && names.length > 0)
    refuse(`Tool '${choice.name}' not found in provided tools`);
  for (const [index, { input_schema: schema, strict }] of tools.entries()) {
    const at = `tools.${index}.custom.input_schema`;
    if (['oneOf', 'allOf', 'anyOf'].some((key) => key in schema))
      refuse(`${at}: input_schema does not support oneOf, allOf, or anyOf at the top level`);
    if (!propertiesOf(schema).every((key) => PROPERTY.test(key)))
      refuse(`${at}.properties: Property keys should match pattern '${PROPERTY.source}'`);
    const fault = malformation(schema);
    if (fault) refuse(`${at}: JSON schema is invalid. It must match JSON Schema draft 2020-12: ${fault}`);
    if (strict) checkGrammar(at, schema);
  }
}

/** A schema that the reply is held to. */
function checkGrammar(at: string, schema: Schema): void {
  const fault = malformation(schema);
  if (fault) refuse(`${at}: Invalid schema: ${fault}`);
  if (hasOpenObject(schema))
    refuse(`${at}: For 'object' type, 'additionalProperties' must be explicitly set to false`);
  const keyword = NOT_IN_GRAMMARS.find((key) => schemasIn(schema).some((each) => key in each));
  if (keyword) refuse(`${at}: property '${keyword}' is not supported`);
}

function checkCacheMarks(request: Request): void {
  const { tools, system, messages } = request;
  const blocks = messages.flatMap(({ content }): object[] => content);
  const parts = blocks.flatMap((block) => [...(Object(block).content ?? []), block]);
  const lifetimes = [...tools, ...system, ...parts, request].flatMap(({ cache_control: mark }) =>
    mark ? [mark.ttl ?? '5m'] : [],
  );
  if (lifetimes.length > MAX_CACHE_MARKS)
    refuse(
      `A maximum of ${MAX_CACHE_MARKS} blocks with cache_control may be provided. Found ${lifetimes.length}.`,
    );
  if (lifetimes.join().includes('5m,1h'))
    refuse("A ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.");
}

function checkThinking(request: Request, isInterleaved: boolean): void {
  const { thinking, max_tokens, temperature = 1, top_p = 1, top_k, tool_choice: choice } = request;
  if (thinking?.type !== 'enabled' && thinking?.type !== 'adaptive') return;
  if (thinking.type === 'enabled' && max_tokens <= thinking.budget_tokens && !isInterleaved)
    refuse('`max_tokens` must be greater than `thinking.budget_tokens`.');
  if (temperature !== 1) refuse('`temperature` may only be set to 1 when thinking is enabled.');
  if (top_k !== undefined) refuse('`top_k` must be unset when thinking is enabled.');
  if (top_p < 0.95) refuse('`top_p` must be at least 0.95 or unset when thinking is enabled.');
  if (thinking.type === 'enabled' && (choice?.type === 'any' || choice?.type === 'tool'))
    refuse('Thinking may not be enabled when tool_choice forces tool use.');
}

/** 4.5 for `claude-haiku-4-5`. For a name that is not Anthropic's it is NaN, to which no rule of a generation applies. */
function generationOf(model: string): number {
  const [, major, minor = 0] = /^claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`);
}

function checkGeneration({ model, thinking, temperature, top_p, top_k, messages }: Request): void {
  const generation = generationOf(model);
  if (generation < 4.6 && thinking?.type === 'adaptive')
    refuse('adaptive thinking is not supported on this model');
  if (generation < 4.8 && messages.some(({ role }) => role === 'system'))
    refuse("role 'system' is not supported on this model");
  if (generation >= 4.5 && temperature !== undefined && top_p !== undefined)
    refuse('`temperature` and `top_p` cannot both be specified for this model.');
  if (generation >= 4.6 && messages.at(-1)?.role === 'assistant')
    refuse(
      'This model does not support assistant message prefill. The conversation must end with a user message.',
    );
  if (generation >= 4.7 && thinking?.type === 'enabled')
    refuse('"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".');
  if (generation >= 4.7 && ((temperature ?? 1) !== 1 || (top_p ?? 1) < 0.99 || top_k !== undefined))
    refuse('`temperature`, `top_p` and `top_k` are deprecated for this model.');
}
