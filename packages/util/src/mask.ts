export interface Mask {
  /** Gives what can be sent on. It holds back only an ending that may be the start of a secret. */
  push(chunk: string): string;
  /** Gives the rest, once the text has ended. */
  flush(): string;
}

/** Replaces secrets in a text that comes in pieces, wherever those are cut. Nothing is left of two that overlap. */
export function createMask(secrets: readonly string[], replace: (length: number) => string): Mask {
  // Of two that begin together, the longer is then found first.
  const sought = secrets.filter(Boolean).sort((a, b) => b.length - a.length);
  let held = '';
  /** How much of the start of `held` belongs to a secret that has been replaced already. */
  let covered = 0;

  function release(cut: number): string {
    const found = sought.flatMap((secret) => placesOf(secret, held, cut)).sort(([a], [b]) => a - b);
    let [masked, at] = ['', covered];
    for (const [start, end] of found) {
      if (end <= at) continue;
      masked += held.slice(at, Math.max(at, start)) + replace(end - Math.max(at, start));
      at = end;
    }
    masked += held.slice(at, Math.max(at, cut));
    covered = Math.max(0, at - cut);
    held = held.slice(cut);
    return masked;
  }

  return {
    push(chunk) {
      held += chunk;
      return release(sought.reduce((cut, each) => Math.min(cut, startOfUnfinished(each, held)), held.length));
    },
    flush: () => release(held.length),
  };
}

function placesOf(secret: string, text: string, before: number): [number, number][] {
  const places: [number, number][] = [];
  for (let at = text.indexOf(secret); at !== -1 && at < before; at = text.indexOf(secret, at + 1))
    places.push([at, at + secret.length]);
  return places;
}

function startOfUnfinished(secret: string, text: string): number {
  const first = secret.charAt(0);
  let start = text.indexOf(first, text.length - secret.length + 1);
  while (start !== -1 && !secret.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start === -1 ? text.length : start;
}
