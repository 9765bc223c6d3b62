import { Command, Option } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { DEFAULT_PORT } from './defaults.ts';
import {
  collect,
  configOption,
  dataDirOption,
  examples,
  parsePort,
  parseSeconds,
  parseText,
  withServer,
  withTask,
} from './options.ts';
import { addServerCommands } from './server-commands.ts';

/** The grammar of every command. Their code is imported only when they run, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command('harness')
    .description('Start, watch and control any agent harness through one open contract')
    .version(packageJson.version)
    .exitOverride()
    .addHelpText('after', examples('harness demo', 'harness run "Fix the failing test"', 'harness serve'));

  withTask(program.command('run'))
    .description('Run one task in the current directory')
    .option('--provider <id>', 'the harness to use (default: the only one that is ready)')
    .option('--model <name>', "the model (default: the provider's)")
    .option(
      '--fallback <id>',
      'a provider to try if the one before is unavailable or refused; repeatable',
      collect,
    )
    .option('--json', 'print every event as one line of JSON')
    .addOption(configOption())
    .addHelpText(
      'after',
      examples(
        'harness run --provider codex "Fix the failing test"',
        'harness run --policy allow --json < task.md',
        'harness run --provider codex --fallback claude-code --skill ./explain --file paper.pdf "Explain it"',
      ),
    )
    .action(async (prompt, options) => (await import('./commands/run.ts')).run(prompt, options));

  withServer(withTask(program.command('compare')))
    .description('Run one task on several harnesses, each in a private copy of the current directory')
    .option('--provider <id>', 'a harness to compare; repeatable', collect)
    .option('--profile <id>', "a server's profile to compare; repeatable", collect)
    .option('--patches <directory>', 'keep the changes of each there, as <name>.patch', parseText)
    .addOption(
      new Option('--conversation <id>', "start from a server's conversation")
        .argParser(parseText)
        .conflicts(['path', 'git']),
    )
    .addOption(
      new Option('--path <directory>', "start from a directory of the server's")
        .argParser(parseText)
        .conflicts('git'),
    )
    .option(
      '--git <url>',
      'start from a clone that the server makes; add #<ref> for a branch, tag or commit',
      parseText,
    )
    .addOption(configOption().conflicts(['url', 'dataDir', 'profile', 'conversation', 'path', 'git']))
    .addHelpText(
      'after',
      examples(
        'harness compare --provider claude-code --provider codex --patches ../patches "Fix the failing test"',
        'harness compare --url http://127.0.0.1:4310 --profile careful --profile quick --file paper.pdf "Explain it"',
      ),
    )
    .action(async (prompt, options) => (await import('./commands/compare.ts')).compare(prompt, options));

  program
    .command('serve')
    .description('Serve the HTTP API')
    .option('--host <address>', 'the address to listen on', parseText, '127.0.0.1')
    .option('--port <number>', 'the port; 0 takes a free one', parsePort, DEFAULT_PORT)
    .addOption(dataDirOption())
    .addOption(configOption())
    .addOption(
      new Option('--store <kind>', 'where records are kept').choices(['sqlite', 'memory']).default('sqlite'),
    )
    .option('--no-auth', 'ask for no key; only on a loopback address')
    .addHelpText('after', examples('harness serve --port 8080 --config harness.yaml'))
    .action(async (options) => (await import('./commands/serve.ts')).serve(options));

  addServerCommands(program);

  program
    .command('backup')
    .description('Copy the data directory, even while it is being served')
    .argument('<directory>', 'a new directory, which `serve` can then use as its data directory', parseText)
    .addOption(dataDirOption())
    .option('--database-only', "leave out workspaces, uploads, the harnesses' own histories and the keys")
    .addHelpText('after', examples('harness backup /backups/harness-monday'))
    .action(async (directory, options) => (await import('./commands/backup.ts')).backup(directory, options));

  program
    .command('providers')
    .description('Show which harnesses are installed and signed in')
    .option('--json', 'print JSON')
    .addOption(configOption())
    .addHelpText('after', examples('harness providers --json'))
    .action(async (options) => (await import('./commands/providers.ts')).providers(options));

  program
    .command('doctor')
    .description('Check the sandbox, the harnesses and their endpoints on this machine')
    .option('--json', 'print JSON')
    .addOption(configOption())
    .addHelpText('after', examples('harness doctor --config harness.yaml'))
    .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

  program
    .command('install')
    .description('Install the tested version of a harness into the cache')
    .argument('<id...>', 'harnesses, as `harness providers` names them')
    .addOption(configOption())
    .addHelpText('after', examples('harness install claude-code codex'))
    .action(async (ids, options) => (await import('./commands/install.ts')).install(ids, options));

  program
    .command('login')
    .description("Run a harness's own sign-in, for conversations to use when it has no endpoint")
    .argument('<id>', 'a provider, as `harness providers` names it')
    .argument('[arguments...]', "for the harness's sign-in command; put -- before any option")
    .addOption(dataDirOption())
    .addOption(configOption())
    .addHelpText(
      'after',
      examples(
        'harness login claude-code',
        'harness login codex -- --device-auth',
        'harness login pi anthropic',
      ),
    )
    .action(async (id, args, options) => (await import('./commands/login.ts')).login(id, args, options));

  program
    .command('logout')
    .description('Delete the sign-in that `harness login` kept')
    .argument('<id>', 'a provider, as `harness providers` names it')
    .addOption(dataDirOption())
    .addOption(configOption())
    .addHelpText('after', examples('harness logout codex'))
    .action(async (id, options) => (await import('./commands/login.ts')).logout(id, options));

  program
    .command('demo')
    .description('Watch the real harnesses do one task against a scripted model, with no key')
    .addHelpText('after', examples('harness demo'))
    .action(async () => (await import('./commands/demo.ts')).demo());

  program
    .command('conformance')
    .description('Check a server, a provider or a store against the specification')
    .addOption(
      new Option('--url <url>', 'a server that has the provider mock').conflicts(['provider', 'store']),
    )
    .addOption(new Option('--key <key>', "that server's key").env('HARNESS_API_KEY'))
    .addOption(
      new Option('--other-tenant-key <key>', 'a key of another tenant').env('HARNESS_OTHER_TENANT_KEY'),
    )
    .addOption(
      new Option(
        '--provider <id|file>',
        'a built-in provider, or a module that exports `provider` and `driver`',
      ).conflicts('store'),
    )
    .option('--store <memory|sqlite|file>', 'a built-in store, or a module that exports `open`')
    .option('--only <text...>', 'only the cases that cite this rule, or have this text in their name')
    .option('--timeout <seconds>', 'the time limit of each case', parseSeconds)
    .addOption(
      new Option('--format <format>', 'of the report').choices(['text', 'json', 'junit']).default('text'),
    )
    .option('--output <file>', 'write the report here and not to standard output', parseText)
    .addHelpText(
      'after',
      examples(
        'harness conformance --url http://127.0.0.1:4310',
        'harness conformance --provider codex',
        'harness conformance --store ./my-store.js --format junit --output report.xml',
      ),
    )
    .action(async (options) => (await import('./commands/conformance.ts')).conformance(options));

  return program;
}
