const OWN_REFERENCE = /(\$\{[A-Za-z_]\w*\})/;
/** It fills in the variables of its `--header` arguments by itself, so that a token need not be on its command line. */
const MCP_REMOTE = /(^|\/)mcp-remote(@[^/]*)?$/;

interface Variables {
  /** The server's own. It gains those that the server is left to fill in. */
  own: Record<string, string>;
  /** Those of whoever reads the file. */
  outer: Readonly<Record<string, string | undefined>>;
}

/**
 * Fills in a server's arguments. Anybody on the machine can read those, so a `${NAME}` that is meant for the server
 * itself stays as it is: one in a header of `mcp-remote`, and one that only the server's own `env` has.
 */
export function fillArguments(
  [command = '', ...args]: readonly string[],
  { own, outer }: Variables,
  fill: (text: string, at: number) => string,
): string[] {
  const isRemote = [command, ...args].some((word) => MCP_REMOTE.test(word));
  return args.map((word, at) => {
    const isHeader = isRemote && args[at - 1] === '--header';
    const pieces = word.split(OWN_REFERENCE).map((piece, index) => {
      const name = index % 2 === 1 ? piece.slice(2, -1) : undefined;
      if (name === undefined) return piece;
      if (isHeader && !Object.hasOwn(own, name)) own[name] = fill(piece, at);
      const stays = Object.hasOwn(own, name) && (isHeader || !Object.hasOwn(outer, name));
      return stays ? `\0${name}\0` : piece;
    });
    return fill(pieces.join(''), at).replace(/\0(\w+)\0/g, (_, name) => `\${${name}}`);
  });
}
