import type { JSONValue, LanguageModelV4ToolResultOutput } from '@ai-sdk/provider';
import type { Call } from '../../neutral.ts';
import { base64File, type Content, fileAt, outputOf, textPart } from '../content.ts';
import { Draft } from '../draft.ts';
import { Fields } from '../fields.ts';
import { levelNamed, levelOfBudget } from '../reasoning-level.ts';
import { RequestError } from '../served-api.ts';
import { readBundle, reasoningPart, signedReasoning, withSignature } from '../signatures.ts';
import { eitherSchema } from './schema.ts';

const PATH = /\/models\/([^?]+):(generateContent|streamGenerateContent|countTokens)(?:\?|$)/;
/** In each, those that are read, and then those that change no answer. */
const SETTINGS = new Set([
  ...['contents', 'systemInstruction', 'tools', 'toolConfig', 'generationConfig', 'cachedContent'],
  ...['model', 'labels', 'serviceTier', 'store'],
]);
const GENERATION_SETTINGS = new Set([
  ...['maxOutputTokens', 'temperature', 'topP', 'topK', 'presencePenalty', 'frequencyPenalty', 'seed'],
  ...['stopSequences', 'thinkingConfig', 'responseMimeType', 'responseSchema', 'responseJsonSchema'],
  ...['candidateCount', 'responseModalities', 'mediaResolution'],
]);
/** The fields of a part that are not its content. */
const PART_NOTES = ['thought', 'thoughtSignature', 'partMetadata', 'mediaResolution', 'videoMetadata'];
const STORED_AT_GOOGLE = /^(gs:|files\/|https:\/\/generativelanguage\.googleapis\.com\/)/;

export function readGeminiCall(body: unknown, path: string): Call {
  const [, model, method] = PATH.exec(path) ?? [];
  if (!model) throw new RequestError('The path must end with /models/{model}:{method}.');
  const outer = Fields.of(body, { takesSnakeCase: true });
  const request = outer.object('generateContentRequest') ?? outer;
  if (request.get('cachedContent'))
    request.refuse('cachedContent', 'cannot be used, because nothing is stored: send the whole conversation');
  const draft = new Draft();
  for (const tool of request.objects('tools')) readTool(tool, draft);
  for (const part of request.object('systemInstruction')?.objects('parts') ?? [])
    draft.addSystem(contentOf(part, draft));
  let ofModel: Fields[] = [];
  for (const content of request.requiredObjects('contents')) {
    // A client may keep each chunk of a reply as a content of its own.
    if (content.string('role') === 'model') {
      for (const part of content.objects('parts')) ofModel.push(part);
      continue;
    }
    readModelParts(ofModel, draft);
    ofModel = [];
    readUserParts(content.objects('parts'), draft);
  }
  readModelParts(ofModel, draft);

  const config = request.object('generationConfig') ?? Fields.of({});
  draft.omitUnknownSettings(request, SETTINGS);
  draft.omitUnknownSettings(config, GENERATION_SETTINGS);
  if ((config.number('candidateCount') ?? 1) > 1) draft.omit('every candidate but the first');
  for (const kind of config.strings('responseModalities') ?? [])
    if (kind.toUpperCase() !== 'TEXT') draft.omit(`output of the kind ${kind}`);
  const thinking = config.object('thinkingConfig');
  return draft.finish({
    model,
    isStreamed: method === 'streamGenerateContent',
    isCount: method === 'countTokens',
    maxOutputTokens: config.number('maxOutputTokens'),
    temperature: config.number('temperature'),
    topP: config.number('topP'),
    topK: config.number('topK'),
    presencePenalty: config.number('presencePenalty'),
    frequencyPenalty: config.number('frequencyPenalty'),
    seed: config.number('seed'),
    stopSequences: config.strings('stopSequences'),
    reasoning:
      levelNamed(thinking?.string('thinkingLevel'), draft) ??
      levelOfBudget(thinking?.number('thinkingBudget')) ??
      // Gemini thinks unasked. Other vendors show thoughts only if they are given a level.
      (thinking?.boolean('includeThoughts') ? 'medium' : undefined),
    responseFormat: responseFormatOf(config, draft),
    toolChoice: readToolChoice(request.object('toolConfig')?.object('functionCallingConfig'), draft),
  });
}

function responseFormatOf(config: Fields, draft: Draft): Call['responseFormat'] {
  const schema = eitherSchema(config, 'responseJsonSchema', 'responseSchema');
  const type = config.string('responseMimeType') ?? (schema ? 'application/json' : 'text/plain');
  if (type === 'application/json') return { type: 'json', schema };
  if (type !== 'text/plain') draft.omit(`output of the type ${type}`);
  return undefined;
}

function readTool(tool: Fields, draft: Draft): void {
  for (const key of tool.keys()) if (key !== 'functionDeclarations') draft.omitTool(key);
  for (const declared of tool.objects('functionDeclarations')) {
    draft.addTool({
      name: declared.requiredString('name'),
      description: declared.string('description'),
      inputSchema: eitherSchema(declared, 'parametersJsonSchema', 'parameters') ?? {
        type: 'object',
        properties: {},
      },
    });
  }
}

function readToolChoice(config: Fields | undefined, draft: Draft): Call['toolChoice'] {
  if (!config) return undefined;
  const mode = config.string('mode')?.toUpperCase();
  const [first, ...others] = config.strings('allowedFunctionNames') ?? [];
  if (mode === 'NONE') return { type: 'none' };
  if (mode === 'ANY' && first && others.length === 0) return { type: 'tool', toolName: first };
  if (first) draft.keepTools([first, ...others]);
  return { type: mode === 'ANY' ? 'required' : 'auto' };
}

function readModelParts(parts: Fields[], draft: Draft): void {
  let thought = '';
  // Texts that follow each other are pieces of one, cut wherever a chunk ended.
  const pieces: string[] = [];
  const endText = (): void => draft.addAssistant(textPart(pieces.splice(0).join('')));
  for (const part of parts) {
    if (part.boolean('thought')) {
      thought += part.string('text') ?? '';
      continue;
    }
    const { reasoning, signature } = readBundle(part.string('thoughtSignature'));
    if (thought || reasoning.length > 0) endText();
    for (const each of signedReasoning(thought, reasoning)) draft.addAssistant(each);
    thought = '';
    const made = part.object('functionCall');
    const text = made ? undefined : part.string('text');
    if (text !== undefined) {
      pieces.push(text);
      continue;
    }
    endText();
    const call =
      made && draft.callPart(made.string('id'), made.requiredString('name'), made.get('args') ?? {});
    draft.addAssistant(call ? withSignature(call, signature) : contentOf(part, draft));
  }
  endText();
  draft.addAssistant(reasoningPart(thought));
}

/** Gemini CLI puts a tool's images between the results, where other vendors take nothing. So the results go first. */
function readUserParts(parts: Fields[], draft: Draft): void {
  const others: Fields[] = [];
  for (const part of parts) {
    const result = part.object('functionResponse');
    if (!result) others.push(part);
    else {
      // A client may make up an id for the result of a call that had none.
      const id = result.string('id');
      const known = id && draft.hasCall(id) ? id : undefined;
      draft.addResult(draft.resultPart(known, outputOfResult(result, draft), result.string('name')));
    }
  }
  for (const part of others) draft.addUser(contentOf(part, draft));
}

function outputOfResult(result: Fields, draft: Draft): LanguageModelV4ToolResultOutput {
  const response = result.object('response')?.value ?? {};
  const files = result.objects('parts').map((part) => contentOf(part, draft));
  const isError = response.error != null && response.output == null;
  // Google's clients wrap a result as `output` or `error`, and the AI SDK as `content`, beside the tool's name.
  const [key, ...others] = Object.keys(response).filter(
    (each) => each !== 'name' || response.name !== result.get('name'),
  );
  const isWrapped = others.length === 0 && (key === 'output' || key === 'error' || key === 'content');
  const value = isWrapped ? response[key] : response;
  if (typeof value === 'string') return outputOf([textPart(value), ...files], isError);
  if (files.length > 0) return outputOf([textPart(JSON.stringify(value)), ...files], isError);
  return { type: isError ? 'error-json' : 'json', value: value as JSONValue };
}

function contentOf(part: Fields, draft: Draft): Content {
  const text = part.string('text');
  if (text !== undefined) return textPart(text);
  const inline = part.object('inlineData');
  if (inline)
    return base64File(
      inline.requiredString('mimeType'),
      inline.requiredString('data'),
      inline.string('displayName'),
    );
  const file = part.object('fileData');
  if (file && STORED_AT_GOOGLE.test(file.requiredString('fileUri')))
    return draft.omit('a file that the vendor stores');
  if (file) return fileAt(file, 'fileUri', file.string('mimeType') ?? 'application/octet-stream');
  const type = part.keys().find((key) => !PART_NOTES.includes(key));
  return type ? draft.omit(`a part of the type ${type}`) : textPart('');
}
