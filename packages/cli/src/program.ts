import { Command, Option } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { addConversationCommands } from './conversation-commands.ts';
import { DEFAULT_PORT } from './defaults.ts';
import { addFileCommands } from './file-commands.ts';
import { addGitCommands } from './git-commands.ts';
import {
  collect,
  collectChoice,
  configOption,
  credentialHelperOption,
  dataDirOption,
  examples,
  parseCount,
  parsePort,
  parseText,
  withEnvironment,
  withRunner,
  withServer,
  withTask,
  withWorkspace,
} from './options.ts';
import { addServerCommands } from './server-commands.ts';
import { STORE_VARIABLE } from './store-choice.ts';

/** The grammar of every command. Their code is imported only when they run, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command('harness')
    .description('Start, watch and control any agent harness through one open contract')
    .version(packageJson.version)
    .exitOverride()
    // With its arguments, the longest name leaves no room for a description in 80 columns.
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText(
      'after',
      examples('harness demo --serve', 'harness run "Fix the failing test"', 'harness serve'),
    );

  program.commandsGroup('Start here:');
  program
    .command('demo')
    .description('Watch real harnesses work on a scripted model, with no key')
    .addOption(new Option('--serve', 'open the console on them, until Ctrl-C'))
    .addOption(
      new Option('--port <number>', "the console's port (default: a free one)")
        .argParser(parsePort)
        .implies({ serve: true }),
    )
    .addOption(
      new Option('--no-open', 'print the sign-in link, and start no browser').implies({ serve: true }),
    )
    .option('--json', "print every event as one line of JSON; with --serve, the server's address")
    .addHelpText('after', examples('harness demo', 'harness demo --serve'))
    .action(async (options) =>
      options.serve
        ? (await import('./commands/demo-serve.ts')).serveDemo(options)
        : (await import('./commands/demo.ts')).demo(options),
    );

  withRunner(withEnvironment(withTask(program.command('run'))), 'the only one that is ready')
    .description('Run one task in the current directory')
    .option('--json', 'print every event as one line of JSON')
    .addOption(configOption())
    .addHelpText(
      'after',
      examples(
        'harness run --provider codex "Fix the failing test"',
        'harness run --env environment.yaml --check "npm test" --max-attempts 3 "Fix the failing test"',
        'harness run --policy allow --json < task.md',
        'harness run --provider codex --fallback claude-code --skill ./explain --file paper.pdf "Explain it"',
      ),
    )
    .action(async (prompt, options) => (await import('./commands/run.ts')).run(prompt, options));

  withServer(withEnvironment(withWorkspace(withTask(program.command('compare')), 'start from')))
    .description('Run one task on several harnesses, each in its own copy')
    .option('--provider <id>', 'a harness to compare, as id or id@endpoint:model; repeatable', collectChoice)
    .option('--endpoint <id>', 'the model endpoint of each harness that names none', parseText)
    .option('--profile <id>', "a server's profile to compare; repeatable", collect)
    .option('--patches <directory>', 'keep the changes of each there, as <name>.patch', parseText)
    .addOption(
      new Option('--conversation <id>', "start from a server's conversation")
        .argParser(parseText)
        .conflicts(['path', 'git', 'env']),
    )
    .addOption(configOption().conflicts(['url', 'dataDir', 'profile', 'conversation', 'path', 'git']))
    .addHelpText(
      'after',
      examples(
        'harness compare --provider claude-code --provider codex --patches ../patches "Fix the failing test"',
        'harness compare --provider claude-code --provider codex --policy allow --env env.yaml --check "npm test" "Fix it"',
        'harness compare --provider codex --provider codex@local:qwen3 "Fix the failing test"',
        'harness compare --url http://127.0.0.1:4310 --profile careful --profile quick --file paper.pdf "Explain it"',
      ),
    )
    .action(async (prompt, options) => (await import('./commands/compare.ts')).compare(prompt, options));

  withServer(program.command('eval'), undefined, 'a server to run on (default: none, so it runs here)')
    .description('Measure harnesses and models on a file of tasks')
    .argument('<file>', 'candidates and tasks, in YAML or JSON', parseText)
    .option('--concurrency <count>', 'how many trials run at once', parseCount, 4)
    .option(
      '--csv <file>',
      'also write the report as CSV; with -, print it in place of the tables',
      parseText,
    )
    .option(
      '--results <directory>',
      'holds results and patches between runs (default: one for each file, under ~/.local/state/harness-runtime)',
      parseText,
    )
    .option('--dry-run', 'check the file and the candidates, and report what is known so far')
    .addOption(
      new Option('--restart', 'forget the results so far, and take the newest commits').conflicts('dryRun'),
    )
    .addOption(credentialHelperOption())
    .option('--keep', 'leave the conversations of finished trials on the server')
    .addOption(configOption().conflicts(['url', 'dataDir']))
    .addHelpText(
      'after',
      examples(
        'harness eval tasks.yaml --csv report.csv',
        'harness eval tasks.yaml --url http://127.0.0.1:4310 --json',
      ),
    )
    .action(async (file, options) => (await import('./commands/eval.ts')).runEvaluation(file, options));

  program
    .command('serve')
    .description('Serve the console and the HTTP API')
    .option('--host <address>', 'the address to listen on', parseText, '127.0.0.1')
    .option('--port <number>', 'the port; 0 takes a free one', parsePort, DEFAULT_PORT)
    .addOption(dataDirOption())
    .addOption(configOption())
    .addOption(
      new Option('--store <store>', 'where records are kept: sqlite, memory, or a postgres:// URL')
        .env(STORE_VARIABLE)
        .default('sqlite'),
    )
    .addOption(
      new Option('--role <role>', 'on PostgreSQL: serve the API, run harnesses, or both')
        .choices(['all', 'api', 'worker'])
        .default('all'),
    )
    .option('--no-auth', 'ask for no key; only on a loopback address')
    .option('--json', 'print the address as one line of JSON, and all else on standard error')
    .addHelpText(
      'after',
      examples(
        'harness serve --port 8080 --config harness.yaml',
        'harness serve --store postgres://harness@db/harness --role worker',
      ),
    )
    .action(async (options) => (await import('./commands/serve.ts')).serve(options));

  addConversationCommands(program.commandsGroup('Work on a server:'));
  addFileCommands(program);
  addGitCommands(program);
  addServerCommands(program.commandsGroup('Manage a server:'));

  program
    .command('backup')
    .description('Copy a SQLite deployment, even while it is being served')
    .argument('<directory>', 'a new directory, which `serve` can then use as its data directory', parseText)
    .addOption(dataDirOption())
    .option('--database-only', "leave out workspaces, uploads, the harnesses' own histories and the keys")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('harness backup /backups/harness-monday'))
    .action(async (directory, options) => (await import('./commands/backup.ts')).backup(directory, options));

  program
    .command('migrate')
    .description('Copy a stopped SQLite deployment to PostgreSQL')
    .addOption(
      new Option('--to <url>', 'an empty database, as a postgres:// URL')
        .env(STORE_VARIABLE)
        .makeOptionMandatory(),
    )
    .addOption(dataDirOption())
    .addOption(configOption())
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('harness migrate --to postgres://harness@db/harness --config harness.yaml'),
    )
    .action(async (options) => (await import('./commands/migrate.ts')).migrate(options));

  program
    .command('rotate-key')
    .description('Change the encryption key of the store and the blobs')
    .addOption(
      new Option('--store <store>', 'sqlite, whose server must be stopped, or a postgres:// URL')
        .env(STORE_VARIABLE)
        .default('sqlite'),
    )
    .addOption(dataDirOption())
    .addOption(configOption())
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nA key in the data directory is replaced by one that is made here. For a key in HARNESS_ENCRYPTION_KEY, give the\ncommand and every running node the new one in HARNESS_NEW_ENCRYPTION_KEY. After an interruption, run it again.',
    )
    .addHelpText('after', examples('harness rotate-key --data-dir /srv/harness'))
    .action(async (options) => (await import('./commands/rotate-key.ts')).rotate(options));

  program
    .commandsGroup('Set up and check:')
    .command('providers')
    .description('Show which harnesses are installed and signed in')
    .option('--json', 'print JSON')
    .addOption(configOption())
    .addHelpText('after', examples('harness providers --json'))
    .action(async (options) => (await import('./commands/providers.ts')).providers(options));

  withServer(program.command('doctor'))
    .description('Check the sandbox, harnesses, endpoints and a running server')
    .addOption(configOption())
    .addHelpText(
      'after',
      examples(
        'harness doctor --config harness.yaml',
        'harness doctor --url https://agents.example.com --json',
      ),
    )
    .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

  program
    .command('install')
    .description('Install the tested version of a harness into the cache')
    .argument('<provider...>', 'as `harness providers` names them')
    .addOption(configOption())
    .option('--json', 'print JSON')
    .addHelpText('after', examples('harness install claude-code codex'))
    .action(async (ids, options) => (await import('./commands/install.ts')).install(ids, options));

  program
    .command('login')
    .description("Run a harness's own sign-in, for when it has no endpoint")
    .argument('<provider>', 'as `harness providers` names it')
    .argument('[arguments...]', "for the harness's sign-in command; put -- before any option")
    .option('--json', 'print JSON')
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
    .argument('<provider>', 'as `harness providers` names it')
    .addOption(dataDirOption())
    .addOption(configOption())
    .option('--json', 'print JSON')
    .addHelpText('after', examples('harness logout codex'))
    .action(async (id, options) => (await import('./commands/login.ts')).logout(id, options));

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
    .option('--environment <id>', 'an environment of that server whose setup succeeds')
    .option('--failing-environment <id>', 'one whose setup always fails')
    .option('--git-url <url>', 'a repository that the server may clone')
    .option('--endpoint-provider <id>', 'a provider of that server that takes a model endpoint')
    .option('--endpoint <id>', 'an endpoint on which it answers')
    .option('--failing-endpoint <id>', 'one that refuses its key')
    .addOption(
      new Option(
        '--provider <id|module>',
        'a built-in provider, or a package or path as under `module` in the config file',
      ).conflicts('store'),
    )
    .addOption(
      new Option('--driver <file>', "a file whose default export drives that module's provider").conflicts([
        'url',
        'store',
      ]),
    )
    .addOption(
      new Option('--api <api>', "the format of that provider's model endpoint, if not its own")
        .choices(['anthropic', 'openai', 'openai-chat', 'gemini'])
        .conflicts(['url', 'store']),
    )
    .option('--store <memory|sqlite|file>', 'a built-in store, or a module that exports `open`')
    .option('--only <text...>', 'only the cases that cite this rule, or have this text in their name')
    .option('--timeout <seconds>', 'the time limit of each case', parseCount)
    .addOption(
      new Option('--format <format>', 'of the report').choices(['text', 'json', 'junit']).default('text'),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('--output <file>', 'write the report here and not to standard output', parseText)
    .addHelpText(
      'after',
      examples(
        'harness conformance --url http://127.0.0.1:4310',
        'harness conformance --provider codex',
        'harness conformance --provider claude-code --api openai-chat',
        'harness conformance --provider ./my-provider --driver ./my-provider/driver.js',
        'harness conformance --store ./my-store.js --format junit --output report.xml',
      ),
    )
    .action(async (options) => (await import('./commands/conformance.ts')).conformance(options));

  return program.helpCommand('help [command]', 'Show the options and examples of a command');
}
