import type { Command } from 'commander';
import { examples, parseText, withServer } from './options.ts';

const FORCE = ['--force', 'replace a file that exists'] as const;
const loadProfiles = (): Promise<typeof import('./commands/profiles.ts')> => import('./commands/profiles.ts');
const loadKeys = (): Promise<typeof import('./commands/keys.ts')> => import('./commands/keys.ts');
const loadFiles = (): Promise<typeof import('./commands/files.ts')> => import('./commands/files.ts');

/** The grammar of the commands that call a running server. */
export function addServerCommands(program: Command): void {
  add(program, 'console', 'Print a one-time link that signs a browser in', 'harness console').action(
    async (options) => (await import('./commands/console.ts')).openConsole(options),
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

  const files = program
    .command('files')
    .description('Send files to a server, and fetch what its agents made')
    .addHelpText(
      'after',
      examples('harness files upload paper.pdf', 'harness files get exec_4b9a2e --to out'),
    );
  add(
    files,
    'upload <file>',
    'Upload a file, and print the fileId that a task can name',
    'harness files upload paper.pdf',
  ).action(async (file, options) => (await loadFiles()).upload(file, options));
  add(
    files,
    'list <id>',
    "List a conversation's files, or those that an execution made or changed",
    'harness files list conv_7d1f0c',
  ).action(async (id, options) => (await loadFiles()).list(id, options));
  add(
    files,
    'get <id> [path...]',
    'Download the named files of a conversation or an execution, or all that it lists',
    'harness files get exec_4b9a2e index.html --to out',
  )
    .option('--to <directory>', 'where they go, under their paths in the workspace', parseText, '.')
    .option(...FORCE)
    .action(async (id, paths, options) => (await loadFiles()).get(id, paths, options));
  add(
    files,
    'archive <conversation>',
    'Download a workspace as a zip',
    'harness files archive conv_7d1f0c --output work.zip',
  )
    .option('--output <file>', 'where it goes (default: <conversation>.zip)', parseText)
    .option(...FORCE)
    .action(async (id, options) => (await loadFiles()).archive(id, options));
  add(
    files,
    'patch <execution>',
    "Download an execution's changes",
    'harness files patch exec_4b9a2e | git apply',
  )
    .option(
      '--output <file>',
      'where it goes (default: standard output; with --json, <execution>.patch)',
      parseText,
    )
    .option(...FORCE)
    .action(async (id, options) => (await loadFiles()).patch(id, options));

  add(
    program,
    'fork <conversation>',
    'Copy a conversation with its files, and print the new id',
    'harness fork conv_7d1f0c --execution exec_4b9a2e',
  )
    .option('--execution <id>', 'the finished execution to copy up to (default: the latest)', parseText)
    .action(async (id, options) => (await import('./commands/fork.ts')).fork(id, options));
}

function add(parent: Command, usage: string, description: string, example: string): Command {
  return withServer(parent.command(usage)).description(description).addHelpText('after', examples(example));
}
