import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// A user's shell has none of what `pnpm run` adds, and the user agent among it would switch `prepare` off.
const SCRIPT_CONTEXT =
  /^(npm_(config_user_agent|package_|lifecycle_|execpath|command)|pnpm_(script|package)|NODE_PATH$)/i;

export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !SCRIPT_CONTEXT.test(name)),
);

/** Resolves with the standard output. A failure holds all that was printed. */
export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  const running = promisify(execFile)(command, args, { cwd, env: USER_ENV, maxBuffer: 2 ** 26 });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ message, stdout }) => {
    throw new Error(`${message}\n${stdout}`);
  });
  return stdout;
}
