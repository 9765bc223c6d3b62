import type { ApiName, Frame } from './model-call.ts';

const PIECES = 3;

/** Cut between characters, wherever that falls in the JSON. */
function piecesOf(text: string): string[] {
  const characters = [...text];
  const size = Math.ceil(characters.length / PIECES);
  const pieces = Array.from({ length: PIECES }, (_, index) =>
    characters.slice(index * size, (index + 1) * size).join(''),
  );
  return text ? pieces.filter(Boolean) : [text];
}

/** Each gives the data of the events that replace one with a call's whole arguments, and nothing for any other. */
const SPLITTERS: Record<ApiName, (data: object) => object[] | undefined> = {
  anthropic(data) {
    const { delta } = Object(data);
    if (delta?.type !== 'input_json_delta') return undefined;
    return piecesOf(delta.partial_json).map((partial_json) => ({
      ...data,
      delta: { ...delta, partial_json },
    }));
  },
  openai(data) {
    const { type, delta } = Object(data);
    if (!/_(arguments|input)\.delta$/.test(type)) return undefined;
    return piecesOf(delta).map((piece) => ({ ...data, delta: piece }));
  },
  'openai-chat'(data) {
    const [choice] = Object(data).choices ?? [];
    const [call] = choice?.delta.tool_calls ?? [];
    if (!call?.function) return undefined;
    return [
      { ...call, function: { ...call.function, arguments: '' } },
      ...piecesOf(call.function.arguments).map((piece) => ({
        index: call.index,
        function: { arguments: piece },
      })),
    ].map((each) => ({ ...data, choices: [{ ...choice, delta: { tool_calls: [each] } }] }));
  },
  // This API sends a call whole.
  gemini: () => undefined,
};

/** Streams the arguments of each call in pieces, as the vendors do. */
export function inPieces(api: ApiName, frames: Frame[]): Frame[] {
  const split = frames.flatMap(
    (frame) => SPLITTERS[api](Object(frame.data))?.map((data) => ({ ...frame, data })) ?? frame,
  );
  if (api !== 'openai') return split;
  return split.map((frame, sequence_number) => ({
    ...frame,
    data: { ...Object(frame.data), sequence_number },
  }));
}
