import { type Fields, fieldsOf, listOf, textOf } from '../json.ts';
import type { Vendor } from '../vendor.ts';

const ABOUT_A_PART = ['thought', 'thoughtSignature', 'partMetadata'];

export const openReader: Vendor['openReader'] = (leaveOut) => {
  function isKnown(part: Fields): boolean {
    if ('text' in part || 'functionCall' in part) return true;
    const type = Object.keys(part).find((key) => !ABOUT_A_PART.includes(key));
    if (type) leaveOut(type);
    return false;
  }

  const screen = (frame: Fields): Fields => ({
    ...frame,
    candidates: listOf(frame.candidates).map(({ content, finishReason }) => ({
      content: { parts: listOf(fieldsOf(content).parts).filter(isKnown) },
      // The SDK would make another request for the rest.
      finishReason: finishReason === 'CONTINUATION' ? 'MAX_TOKENS' : finishReason,
    })),
  });

  return {
    screenEvent: (event) => [screen(event)],
    screenWhole: screen,
    isLast: () => false,
    signReasoning(text, { google }) {
      const data = textOf(google?.thoughtSignature);
      return data ? { kind: 'thought', text, data } : undefined;
    },
  };
};
