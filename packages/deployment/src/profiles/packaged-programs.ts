import type { ProfileAdditions } from '@harness-runtime/core/internal';
import type { Config } from '@harness-runtime/protocol';
import type { PackagedProgram, SavedProfile } from './library.ts';
import { launchProgram, type ProgramLaunch } from './program-launcher.ts';

const PACKAGES = '.plugins/packages';
const DATA = '.plugins/data';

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
  const launch: ProgramLaunch = {
    program,
    root: `${PACKAGES}/${program.package}`,
    data: `${DATA}/${program.package}`,
  };
  return {
    command: process.execPath,
    args: ['--import', `data:text/javascript;base64,${encoded(`(${launchProgram})()`)}`, '--eval', '0'],
    env: { PLUGIN_PROGRAM: encoded(JSON.stringify(launch)) },
  };
}

/** It passes through harnesses' settings, where a dollar before a brace or a name, or "{env:", would be expanded. */
function encoded(text: string): string {
  return Buffer.from(text).toString('base64');
}
