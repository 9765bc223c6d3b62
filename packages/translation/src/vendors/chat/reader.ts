import { type Fields, fieldsOf, isFields, listOf, textOf } from '../json.ts';
import { brokenReply } from '../reply/faults.ts';
import { MAX_REPLY_LENGTH, TOO_LARGE } from '../reply/frames.ts';
import type { Vendor } from '../vendor.ts';

export const openReader: Vendor['openReader'] = (leaveOut) => {
  let reasoningField: string | undefined;
  /** OpenRouter's form of the signatures of the vendors behind it. */
  const details: Fields[] = [];
  let detailsLength = 0;

  function screenMessage(given: unknown): unknown {
    if (!isFields(given)) return given;
    reasoningField ??= ['reasoning_content', 'reasoning'].find((field) => given[field]);
    for (const detail of listOf(given.reasoning_details)) detailsLength += addDetail(details, detail);
    if (detailsLength > MAX_REPLY_LENGTH) throw brokenReply(TOO_LARGE);
    for (const field of ['audio', 'images', 'function_call'])
      if (Object.keys(given[field] ?? {}).length > 0) leaveOut(field);
    for (const { type } of listOf(given.content)) if (type !== 'text' && type !== 'thinking') leaveOut(type);
    if (!Array.isArray(given.tool_calls)) return given;
    const calls = listOf(given.tool_calls).filter(({ type }) => {
      const isFunction = !type || type === 'function';
      if (!isFunction) leaveOut(`${type} tool call`);
      return isFunction;
    });
    return { ...given, tool_calls: calls.map(withTextArguments) };
  }

  const screenChoices = (frame: Fields, key: 'delta' | 'message'): Fields => ({
    ...frame,
    choices: listOf(frame.choices).map((choice) => ({
      // Some servers send an empty reason until the end.
      finish_reason: choice.finish_reason || undefined,
      [key]: screenMessage(choice[key] ?? choice.message),
    })),
  });

  return {
    screenEvent: (event) => [screenChoices(event, 'delta')],
    screenWhole: (body) => screenChoices(body, 'message'),
    isLast: () => false,
    signReasoning: (text) => (reasoningField ? { kind: reasoningField, text, data: '' } : undefined),
    signCalls: () =>
      details.length > 0 ? { kind: 'reasoning_details', text: '', data: JSON.stringify(details) } : undefined,
  };
};

/** Some servers send the arguments as an object, or none at all. */
function withTextArguments(call: Fields): Fields {
  const { name, arguments: given } = fieldsOf(call.function);
  const text = typeof given === 'string' ? given : given == null ? '' : JSON.stringify(given);
  return { ...call, function: { name: name || undefined, arguments: text } };
}

/** A stream has each block in pieces, which must go back as one. Gives the length that this one adds. */
function addDetail(details: Fields[], piece: Fields): number {
  const last = details.at(-1);
  const key = piece.type === 'reasoning.summary' ? 'summary' : 'text';
  if (!last || last.type !== piece.type || last.index !== piece.index || 'data' in piece) {
    details.push({ ...piece });
    return JSON.stringify(piece).length;
  }
  last[key] = textOf(last[key]) + textOf(piece[key]);
  last.signature ||= piece.signature;
  return textOf(piece[key]).length + textOf(piece.signature).length;
}
