const ACTIVE_UNQUOTED = new Set(';&|<>()`$#\n\r');
const ACTIVE_IN_DOUBLE_QUOTES = new Set('`$');
const SEPARATORS = /[;&|()`\n\r]/;
const QUOTED_ASSIGNMENT = /(?<=\w=)(?:"[^"]*"|'[^']*')/g;
const LEADING_NOISE =
  /^(?:(?:[A-Za-z_]\w*=\S*|-\S*|\d*[<>]+ ?[^\s<>]+|[{!]|if|then|elif|else|do|while|until|time|exec|command|env|sudo|nohup) )+/;

/**
 * The positions at which a shell could do more than pass text to one program: run another command, redirect,
 * expand, or begin a comment, inside which a quote would mislead this scan.
 */
export function operatorPositions(command: string): Set<number> {
  const positions = new Set<number>();
  let quote: string | undefined;
  // What follows an expansion or a comment has quoting rules of its own, so from there no quote is trusted.
  let trustsQuotes = true;
  for (let at = 0; at < command.length; at++) {
    const character = command.charAt(at);
    const active = quote === '"' && trustsQuotes ? ACTIVE_IN_DOUBLE_QUOTES : ACTIVE_UNQUOTED;
    if (quote === "'" && trustsQuotes) {
      if (character === "'") quote = undefined;
    } else if (active.has(character)) {
      positions.add(at);
      if ('`$#'.includes(character) || command.startsWith('<<', at)) trustsQuotes = false;
    } else if (character === '\\' && trustsQuotes) {
      if (command[at + 1] !== '\n') at++;
    } else if (character === quote) quote = undefined;
    else if (!quote && (character === '"' || character === "'")) quote = character;
  }
  return positions;
}

/** Every piece that might be a command of its own, in plain spelling. It errs towards finding too many. */
export function possibleCommands(command: string): string[] {
  return command
    .replaceAll('\\\n', '')
    .split(SEPARATORS)
    .flatMap((piece) => {
      const plain = plainSpelling(piece);
      const bare = plainSpelling(piece.replace(QUOTED_ASSIGNMENT, '')).replace(LEADING_NOISE, '');
      const programStart = bare.lastIndexOf('/', `${bare} `.indexOf(' ')) + 1;
      return [...new Set([plain, bare, bare.slice(programStart)])];
    });
}

function plainSpelling(text: string): string {
  return text
    .replace(/["'\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
