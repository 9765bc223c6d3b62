import type { ProfileAdditions } from '@harness-runtime/core/internal';
import type { Config } from '@harness-runtime/protocol';
import type { PackagedProgram, SavedProfile } from './library.ts';

const PACKAGES = '.plugins/packages';
const DATA = '.plugins/data';

// It passes through harnesses' settings, where a dollar before a brace or a name, or "{env:", would be expanded.
const LAUNCHER = String.raw`
const { join, resolve, dirname } = require('node:path');
const { PLUGIN_PROGRAM, ...inherited } = process.env;
const program = JSON.parse(Buffer.from(PLUGIN_PROGRAM, 'base64'));
const places = {
  PLUGIN_ROOT: join(inherited.HOME, '${PACKAGES}', program.package),
  PLUGIN_DATA: join(inherited.HOME, '${DATA}', program.package),
};
const expand = (text) => text.replace(/[\x24][{](PLUGIN_ROOT|PLUGIN_DATA)[}]/g, (_, name) => places[name]);
const own = Object.fromEntries(Object.entries(program.env).map(([name, value]) => [name, expand(value)]));
const env = { ...inherited, PATH: inherited.PATH + ':' + dirname(process.execPath), ...own, ...places };
const cwd = resolve(places.PLUGIN_ROOT, expand(program.cwd));
for (const folder of [places.PLUGIN_DATA, cwd]) require('node:fs').mkdirSync(folder, { recursive: true });
const command = program.command.startsWith('./') ? join(places.PLUGIN_ROOT, program.command) : program.command;
const child = require('node:child_process').spawn(command, program.args.map(expand), { cwd, env, stdio: 'inherit' });
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
`;

/** The config with a server for each packaged program. */
export function withPrograms({ config, binding }: Pick<SavedProfile, 'config' | 'binding'>): Config {
  const programs = Object.entries(binding?.programs ?? {});
  if (programs.length === 0) return config;
  const servers = programs.map(([name, program]) => [name, launcherOf(program)]);
  return { ...config, mcpServers: { ...config.mcpServers, ...Object.fromEntries(servers) } };
}

export function additionsOf({ config, binding }: SavedProfile): ProfileAdditions | undefined {
  if (!binding) return undefined;
  const { packages, programs, lenient, disabledTools } = binding;
  return {
    folders: Object.fromEntries(
      Object.entries(packages).map(([name, files]) => [`${PACKAGES}/${name}`, files]),
    ),
    optionalServers: Object.keys({ ...programs, ...(lenient && config.mcpServers) }),
    disabledTools,
  };
}

/** A sandbox shows the files that a command and its arguments name, so the tenant's words travel in neither. */
function launcherOf(program: PackagedProgram): NonNullable<Config['mcpServers']>[string] {
  return {
    command: process.execPath,
    args: ['--input-type=commonjs', '--eval', LAUNCHER],
    env: { PLUGIN_PROGRAM: Buffer.from(JSON.stringify(program)).toString('base64') },
  };
}
