/** The add-on is optional, so its own types may be absent. */
interface AddOn {
  spawn(
    command: string,
    args: string[],
    options: object,
  ): {
    write(text: string): void;
    pause(): void;
    resume(): void;
    onData(listener: (text: string) => void): void;
    onExit(listener: (exit: { exitCode: number; signal?: number }) => void): void;
  };
}

/**
 * A process of the host's, so that the sandbox and teardown hold for the terminal and all that it starts. Its arguments
 * are the add-on's path and the command. It runs from its own source text, so it may use no name from outside.
 */
export function relayTerminal(): void {
  const [, addOn = '', command = '', ...args] = process.argv;
  const pty: AddOn = process.getBuiltinModule('node:module').createRequire(`${process.cwd()}/`)(addOn);
  const terminal = pty.spawn(command, args, { name: 'dumb', cols: 200, rows: 50 });
  terminal.onData((text) => process.stdout.write(text) || terminal.pause());
  process.stdout.on('drain', () => terminal.resume());
  process.stdin.setEncoding('utf8').on('data', (text: string) => terminal.write(text));
  terminal.onExit(({ exitCode, signal }) =>
    process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode)),
  );
}
