/** A hook that runs the command before each call or prompt, and objects to nothing. */
export function files(command: string): Record<string, string> {
  const hook = `${command}\necho '{"cancel":false,"review":false}'\n`;
  return { '.clinerules/hooks/TaskStart.sh': hook, '.cline/hooks/PreToolUse.sh': hook };
}
