const WILDCARD = /\*\*\/|[*?]/;
const PROBE_LENGTH = 16;

/**
 * `*` is any run of characters, `/` included, and `?` is any one. `**` followed by `/` may also match nothing.
 * No wildcard covers a position for which `isLiteralOnly` holds.
 */
export function matchesGlob(pattern: string, text: string, isLiteralOnly?: (at: number) => boolean): boolean {
  // Most globs differ from the text within a few characters.
  for (let at = 0; at < pattern.length && pattern[at] !== '*' && pattern[at] !== '?'; at++)
    if (pattern[at] !== text[at]) return false;
  if (!holdsPieces(pattern.split(WILDCARD), text)) return false;
  const hasOnlyStars = !pattern.includes('?') && !pattern.includes('**/');
  return (hasOnlyStars && !isLiteralOnly) || matchesStepwise(pattern, text, isLiteralOnly);
}

/** Whether some text that begins with `start` might match. It looks no further than the first wildcard. */
export function mayBeginWith(pattern: string, start: string): boolean {
  const wildcard = pattern.search(WILDCARD);
  return wildcard < 0
    ? pattern.startsWith(start)
    : pattern.slice(0, wildcard).startsWith(start.slice(0, wildcard));
}

/** Whether the text begins with the first piece, ends with the last, and has the others between them in order. */
function holdsPieces(pieces: string[], text: string): boolean {
  const [head = '', ...middle] = pieces;
  const tail = middle.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head) || !text.endsWith(tail)) return false;
  let at = head.length;
  for (const piece of middle) {
    const found = indexOf(text, piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - tail.length;
}

/** One search for a long piece could compare most of it at every position, and cannot be interrupted. */
function indexOf(text: string, piece: string, from: number): number {
  const probe = piece.slice(0, PROBE_LENGTH);
  let at = text.indexOf(probe, from);
  while (at >= 0 && !text.startsWith(piece, at)) at = text.indexOf(probe, at + 1);
  return at;
}

function matchesStepwise(pattern: string, text: string, isLiteralOnly?: (at: number) => boolean): boolean {
  let states = new Set<number>();
  enter(pattern, states, 0);
  for (let at = 0; at < text.length && states.size > 0; at++) {
    const open = !isLiteralOnly?.(at);
    const next = new Set<number>();
    const stars: number[] = [];
    for (const state of states) {
      const wanted = pattern[state];
      if (wanted === '*') {
        if (open) stars.push(state);
      } else if (wanted === '?' ? open : wanted === text[at]) enter(pattern, next, state + 1);
    }
    for (const state of stars) stayInStar(pattern, next, state);
    states = next;
  }
  return states.has(pattern.length);
}

function enter(pattern: string, states: Set<number>, state: number): void {
  if (states.has(state)) return;
  if (pattern.startsWith('**/', state)) enter(pattern, states, state + 3);
  stayInStar(pattern, states, state);
}

function stayInStar(pattern: string, states: Set<number>, state: number): void {
  states.add(state);
  if (pattern[state] === '*') enter(pattern, states, state + 1);
}
