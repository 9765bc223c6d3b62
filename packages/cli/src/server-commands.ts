import type { Command } from 'commander';
import { addEndpointCommands } from './endpoint-commands.ts';
import { addServerCommand as add, examples, parseText } from './options.ts';
import { addTenantCommands } from './tenant-commands.ts';

const loadProfiles = (): Promise<typeof import('./commands/profiles.ts')> => import('./commands/profiles.ts');
const loadEnvironments = (): Promise<typeof import('./commands/environments.ts')> =>
  import('./commands/environments.ts');
const loadKeys = (): Promise<typeof import('./commands/keys.ts')> => import('./commands/keys.ts');

/** The grammar of the commands that manage a running server. */
export function addServerCommands(program: Command): void {
  add(program, 'console', 'Print a one-time link that signs a browser in', 'harness console').action(
    async (options) => (await import('./commands/console.ts')).printSignInLink(options),
  );

  const profiles = program
    .command('profiles')
    .description("Manage a server's saved providers and configs")
    .addHelpText('after', examples('harness profiles save reviewer reviewer.yaml', 'harness profiles list'));
  add(profiles, 'list', 'List the profiles', 'harness profiles list --json').action(async (options) =>
    (await loadProfiles()).list(options),
  );
  add(profiles, 'show <id>', 'Show a profile, without its secrets', 'harness profiles show reviewer').action(
    async (id, options) => (await loadProfiles()).show(id, options),
  );
  add(
    profiles,
    'save <id> <file>',
    'Create or replace a profile from a YAML file',
    'harness profiles save reviewer reviewer.yaml',
  ).action(async (id, file, options) => (await loadProfiles()).save(id, file, options));
  add(profiles, 'delete <id>', 'Delete a profile', 'harness profiles delete reviewer').action(
    async (id, options) => (await loadProfiles()).remove(id, options),
  );

  const environments = program
    .command('environments')
    .description("Manage a server's setup commands and their secrets")
    .addHelpText(
      'after',
      examples('harness environments save node environment.yaml', 'harness environments list'),
    );
  add(environments, 'list', 'List the environments', 'harness environments list --json').action(
    async (options) => (await loadEnvironments()).list(options),
  );
  add(
    environments,
    'show <id>',
    'Show an environment, without its secrets',
    'harness environments show node',
  ).action(async (id, options) => (await loadEnvironments()).show(id, options));
  add(
    environments,
    'save <id> <file>',
    'Create or replace an environment from a YAML or JSON file',
    'harness environments save node environment.yaml',
  ).action(async (id, file, options) => (await loadEnvironments()).save(id, file, options));
  add(
    environments,
    'delete <id>',
    'Delete an environment and its cached results',
    'harness environments delete node',
  ).action(async (id, options) => (await loadEnvironments()).remove(id, options));

  addEndpointCommands(program);

  const keys = program
    .command('keys')
    .description("Manage a server's API keys")
    .addHelpText('after', examples('harness keys create backend --tenant acme', 'harness keys list'));
  add(
    keys,
    'create <name>',
    'Make a key, and print its secret this once',
    'harness keys create backend --tenant acme',
  )
    .option('--tenant <name>', 'whose records it reaches (with --admin, default: default)', parseText)
    .option('--admin', 'let it run the server: keys, tenants, endpoints and programs')
    .action(async (name, options) => (await loadKeys()).create(name, options));
  add(keys, 'list', 'List the keys, without their secrets', 'harness keys list --json').action(
    async (options) => (await loadKeys()).list(options),
  );
  add(
    keys,
    'revoke <id>',
    'End a key, its streams and its browser tokens',
    'harness keys revoke key_5e8b17',
  ).action(async (id, options) => (await loadKeys()).revoke(id, options));

  addTenantCommands(program);
}
