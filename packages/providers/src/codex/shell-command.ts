const SYSTEM_SHELL = /^\/(?:usr\/)?bin\/(?:bash|zsh|sh) -l?c /;

/** One piece of a shell word: single-quoted, double-quoted with nothing to expand, or bare and inert. */
const PIECE = /'([^']*)'|"((?:[^"\\$`]|\\["\\$`])*)"|([\w+,./:=@%\]-]+)/y;

/**
 * The script inside Codex's `/bin/bash -c <word>`. Policy is judged on the result, so anything but a system
 * shell followed by exactly one word of certain meaning is returned whole.
 */
export function unwrapCommand(command: string): string {
  const start = SYSTEM_SHELL.exec(command)?.[0].length;
  if (start === undefined || start === command.length) return command;
  let script = '';
  PIECE.lastIndex = start;
  while (PIECE.lastIndex < command.length) {
    const piece = PIECE.exec(command);
    if (!piece) return command;
    script += piece[1] ?? piece[3] ?? piece[2]?.replace(/\\(.)/g, '$1');
  }
  return script;
}
