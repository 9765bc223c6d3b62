/**
 * `*` is any run of characters, `/` included, and `?` is any one. `**` followed by `/` may also match nothing.
 * No wildcard covers a position in `literalOnly`. It never backtracks, so no pattern can stall the process.
 */
export function matchesGlob(pattern: string, text: string, literalOnly?: ReadonlySet<number>): boolean {
  let states = new Set<number>();
  enter(pattern, states, 0);
  for (let at = 0; at < text.length && states.size > 0; at++) {
    const open = !literalOnly?.has(at);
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
