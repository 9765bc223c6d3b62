import type { PackagedProgram } from './library.ts';

export interface ProgramLaunch {
  program: PackagedProgram;
  /** The folders of its package and of its data, under the home. */
  root: string;
  data: string;
}

/**
 * Starts a packaged program, from the `ProgramLaunch` that PLUGIN_PROGRAM holds in base64. It runs from its own source
 * text, so it may use no name from outside.
 */
export function launchProgram(): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const { mkdirSync } = process.getBuiltinModule('node:fs');
  const { dirname, join, resolve } = process.getBuiltinModule('node:path');
  const { PLUGIN_PROGRAM = '', ...inherited } = process.env;
  const { program, root, data }: ProgramLaunch = JSON.parse(Buffer.from(PLUGIN_PROGRAM, 'base64').toString());
  const { HOME = '', PATH } = inherited;
  const places = { PLUGIN_ROOT: join(HOME, root), PLUGIN_DATA: join(HOME, data) };
  const expand = (text: string): string =>
    text.replace(/\$\{(PLUGIN_ROOT|PLUGIN_DATA)\}/g, (_, name: keyof typeof places) => places[name]);
  const own = Object.fromEntries(Object.entries(program.env).map(([name, value]) => [name, expand(value)]));
  const env = { ...inherited, PATH: `${PATH}:${dirname(process.execPath)}`, ...own, ...places };
  const cwd = resolve(places.PLUGIN_ROOT, expand(program.cwd));
  for (const folder of [places.PLUGIN_DATA, cwd]) mkdirSync(folder, { recursive: true });
  const command = program.command.startsWith('./')
    ? join(places.PLUGIN_ROOT, program.command)
    : program.command;
  const child = spawn(command, program.args.map(expand), { cwd, env, stdio: 'inherit' });
  for (const signal of ['SIGTERM', 'SIGINT'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
