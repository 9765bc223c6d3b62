import { z } from 'zod';
import { bracketed, JsonObject, known, type Wording } from './shape.ts';

export const WORDING: Wording = {
  unknown: (parent, key) =>
    `Invalid JSON payload received. Unknown name "${key}" at '${bracketed(parent)}': Cannot find field.`,
  missing: (path) => `* GenerateContentRequest.${bracketed(path)}: missing field.`,
  invalid: (path, problem) => `Invalid value at '${bracketed(path)}': ${problem}`,
};

/** A message of Protocol Buffers. Its fields may be in snake case, and null stands for none. */
function message<Fields extends z.ZodRawShape>(fields: Fields): z.ZodType<z.output<z.ZodObject<Fields>>> {
  return z.preprocess((value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const given = Object.entries(value).filter(([, each]) => each !== null);
    return Object.fromEntries(
      given.map(([key, each]) => [key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()), each]),
    );
  }, z.strictObject(fields));
}

const oneOf = (...names: string[]): z.ZodType<string> => z.string().toUpperCase().pipe(z.enum(names));

/** The subset of OpenAPI that `parameters` and `responseSchema` take. The fields named `...JsonSchema` take any. */
const Schema: z.ZodType = z.lazy(() =>
  message({
    type: oneOf('STRING', 'NUMBER', 'INTEGER', 'BOOLEAN', 'ARRAY', 'OBJECT', 'NULL').optional(),
    enum: z.array(z.string().min(1)).optional(),
    items: Schema.optional(),
    anyOf: z.array(Schema).optional(),
    properties: z.record(z.string(), Schema).optional(),
    required: z.array(z.string()).optional(),
    ...known(
      'default',
      'description',
      'example',
      'format',
      'nullable',
      'pattern',
      'propertyOrdering',
      'title',
    ),
    ...known(
      'minimum',
      'maximum',
      'minItems',
      'maxItems',
      'minLength',
      'maxLength',
      'minProperties',
      'maxProperties',
    ),
  })
    .refine(({ type, items }) => type !== 'ARRAY' || items, 'items: missing field.')
    .refine(({ type, enum: values }) => !values || type === 'STRING', 'enum: only allowed for STRING type')
    .refine(
      ({ required = [], properties = {} }) => required.every((name) => name in properties),
      'required: property is not defined',
    ),
);

const Bytes = z.string().regex(/^[\w+/-]*={0,2}$/, 'Base64 decoding failed');
const Blob = message({
  mimeType: z.string().regex(/^[\w.+-]+\/[\w.+-]+/),
  data: Bytes,
  ...known('displayName'),
});
const DATA = {
  text: z.string().optional(),
  inlineData: Blob.optional(),
  functionCall: message({
    id: z.string().optional(),
    name: z.string().min(1),
    args: JsonObject.optional(),
  }).optional(),
  functionResponse: message({
    id: z.string().optional(),
    name: z.string().min(1),
    response: JsonObject,
    parts: z.array(message({ inlineData: Blob })).optional(),
    ...known('scheduling', 'willContinue'),
  }).optional(),
  ...known('fileData', 'executableCode', 'codeExecutionResult'),
};
const Part = message({
  ...DATA,
  thought: z.boolean().optional(),
  thoughtSignature: Bytes.optional(),
  ...known('mediaResolution', 'partMetadata', 'videoMetadata'),
}).refine(
  (part) => Object.keys(DATA).filter((key) => key in part).length === 1,
  "required oneof field 'data' must have one initialized field",
);
const parts = z.array(Part).min(1, 'contents.parts must not be empty.');
const Content = message({
  role: z.enum(['user', 'model'], 'Please use a valid role: user, model.').default('user'),
  parts,
});
export type Content = z.infer<typeof Content>;

const Declaration = message({
  name: z.string().regex(/^[A-Za-z_][\w.:-]{0,127}$/, 'Invalid function name.'),
  description: z.string().optional(),
  parameters: Schema.optional(),
  parametersJsonSchema: JsonObject.optional(),
  ...known('behavior', 'response', 'responseJsonSchema'),
}).refine(
  ({ parameters, parametersJsonSchema }) => !(parameters && parametersJsonSchema),
  'parameters and parameters_json_schema are mutually exclusive',
);

export const Request = message({
  contents: z.array(Content).min(1, 'contents is not specified'),
  systemInstruction: message({ parts, ...known('role') }).optional(),
  tools: z
    .array(
      message({
        functionDeclarations: z.array(Declaration).max(512).default([]),
        ...known('codeExecution', 'computerUse', 'fileSearch', 'googleMaps', 'googleSearch', 'urlContext'),
      }),
    )
    .default([]),
  toolConfig: message({
    functionCallingConfig: message({
      mode: oneOf('AUTO', 'ANY', 'NONE', 'VALIDATED').optional(),
      allowedFunctionNames: z.array(z.string()).optional(),
    }).optional(),
    ...known('includeServerSideToolInvocations', 'retrievalConfig'),
  }).optional(),
  generationConfig: message({
    maxOutputTokens: z.int().min(1).optional(),
    temperature: z.number().min(0).max(2).optional(),
    topP: z.number().min(0).max(1).optional(),
    stopSequences: z.array(z.string()).max(5).optional(),
    responseMimeType: z.string().optional(),
    responseSchema: Schema.optional(),
    thinkingConfig: message({
      includeThoughts: z.boolean().optional(),
      thinkingBudget: z.int().min(-1).max(32_768).optional(),
      thinkingLevel: oneOf('MINIMAL', 'LOW', 'MEDIUM', 'HIGH').optional(),
    }).optional(),
    ...known(
      'candidateCount',
      'frequencyPenalty',
      'logprobs',
      'mediaResolution',
      'presencePenalty',
      'seed',
      'topK',
    ),
    ...known('imageConfig', 'responseJsonSchema', 'responseLogprobs', 'responseModalities', 'speechConfig'),
  }).optional(),
  ...known('cachedContent', 'model', 'safetySettings', 'serviceTier'),
});
export type Request = z.infer<typeof Request>;
