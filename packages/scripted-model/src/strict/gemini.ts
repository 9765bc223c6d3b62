import { type Content, Request, WORDING } from './gemini-shape.ts';
import { firstRepeated, readShape, refuse } from './shape.ts';
import { isSigned } from './signatures.ts';
import type { Received, Thinking } from './vendor.ts';

/** Google documents these for a call that no Gemini model made. Some clients encode them first. */
const PLACEHOLDERS = ['skip_thought_signature_validator', 'context_engineering_is_the_way_to_go'].flatMap(
  (text) => [text, btoa(text)],
);

const callsOf = (content: Content | undefined): Content['parts'] =>
  content?.parts.filter(({ functionCall }) => functionCall) ?? [];
const resultsOf = (content: Content | undefined): Content['parts'] =>
  content?.parts.filter(({ functionResponse }) => functionResponse) ?? [];

export function checkGemini({ body, path }: Received): Thinking {
  const request = readShape(Request, body, WORDING);
  const isBefore3 = /\/gemini-[12]\./.test(path);
  checkSettings(request, isBefore3);
  checkOrder(request.contents);
  checkSignatures(request.contents, !isBefore3);
  const { includeThoughts = false, thinkingBudget } = request.generationConfig?.thinkingConfig ?? {};
  return { isShown: includeThoughts, isOff: thinkingBudget === 0 };
}

function checkSettings({ tools, toolConfig, generationConfig = {} }: Request, isBefore3: boolean): void {
  const names = tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name));
  const repeated = firstRepeated(names);
  if (repeated) refuse(`Duplicate function declaration found: ${repeated}`);
  const calling = toolConfig?.functionCallingConfig;
  if (calling?.mode === 'ANY' && names.length === 0)
    refuse('Function calling config is set without function_declarations.');
  if (calling?.allowedFunctionNames?.some((name) => !names.includes(name)))
    refuse('allowed_function_names should be a subset of the provided function_declarations.');

  const { responseMimeType, responseSchema, responseJsonSchema, thinkingConfig = {} } = generationConfig;
  const isJson = responseMimeType === 'application/json';
  if ((responseSchema || responseJsonSchema) && !isJson)
    refuse("A response schema with a response mime type other than 'application/json' is unsupported.");
  if (isJson && isBefore3 && names.length > 0)
    refuse("Function calling with a response mime type: 'application/json' is unsupported");
  if (thinkingConfig.thinkingLevel && isBefore3) refuse('Thinking level is not supported for this model.');
  if (thinkingConfig.thinkingLevel && thinkingConfig.thinkingBudget !== undefined)
    refuse('You can only set one of thinking budget and thinking level.');
}

function checkOrder(contents: Content[]): void {
  for (const [index, content] of contents.entries()) {
    const previous = contents[index - 1];
    const [asked, answered] = [callsOf(previous), resultsOf(content)];
    if (content.role === 'user' && content.parts.every(({ text }) => text === ''))
      refuse('Unable to submit request because it must have a text parameter.');
    if (callsOf(content).length > 0 && (content.role !== 'model' || previous?.role !== 'user'))
      refuse(
        'Please ensure that function call turn comes immediately after a user turn or after a function response turn.',
      );
    if (answered.length > 0 && (asked.length === 0 || content.role !== 'user'))
      refuse('Please ensure that function response turn comes immediately after a function call turn.');
    if (answered.length !== asked.length)
      refuse(
        'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.',
      );
    const names = asked.map(({ functionCall }) => functionCall?.name);
    const stray = answered.find(({ functionResponse }) => !names.includes(functionResponse?.name));
    if (stray) refuse(`The function response ${stray.functionResponse?.name} matches no function call.`);
  }
  if (contents.at(-1)?.role === 'model') refuse('Requests ending with a model turn are not supported.');
}

/** Only the first call of each reply has one, and only those of the current turn are demanded. */
function checkSignatures(contents: Content[], areDemanded: boolean): void {
  for (const { thoughtSignature: signature } of contents.flatMap(({ parts }) => parts))
    if (signature && !PLACEHOLDERS.includes(signature) && !isSigned('gemini', signature))
      refuse('Corrupted thought signature.');
  if (!areDemanded) return;
  const start = contents.findLastIndex(
    (content) => content.role === 'user' && resultsOf(content).length === 0,
  );
  for (const [first] of contents.slice(start + 1).map(callsOf))
    if (first && !first.thoughtSignature)
      refuse(
        `Function call is missing a thought_signature in functionCall parts: ${first.functionCall?.name}.`,
      );
}
