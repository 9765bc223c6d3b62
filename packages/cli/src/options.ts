import { type Command, InvalidArgumentError, Option } from 'commander';

export function configOption(): Option {
  return new Option(
    '--config <file>',
    'the config file (default: HARNESS_CONFIG, else ~/.config/harness-runtime/config.yaml)',
  ).argParser(parseText);
}

export function dataDirOption(): Option {
  return new Option(
    '--data-dir <directory>',
    'holds the database, workspaces and the admin key (default: HARNESS_DATA_DIR, else ~/.local/share/harness-runtime)',
  ).argParser(parseText);
}

export function credentialHelperOption(): Option {
  return new Option(
    '--credential-helper',
    "send the server the repository's password from your git credential helper (default: HARNESS_GIT_PASSWORD)",
  );
}

export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((line) => `  ${line}`).join('\n')}`;
}

export function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('Give a whole number from 0 to 65535.');
}

export function parseCount(value: string): number {
  if (/^[1-9]\d{0,3}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.');
}

function parseAttempts(value: string): number {
  if (/^([1-9]\d?|100)$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number from 1 to 100.');
}

/** An unset shell variable must not turn into every interface, or into the current directory. */
export function parseText(value: string): string {
  if (value.trim() !== '') return value;
  throw new InvalidArgumentError('It is empty.');
}

/** For an option that may be repeated. One that took several values would swallow the prompt after it. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, parseText(value)];
}

/** A provider, with the endpoint and the model that are its own. */
export interface Choice {
  providerId: string;
  endpoint?: string | undefined;
  model?: string | undefined;
}

/** The model comes last, since its name may hold any character. */
export function collectChoice(value: string, earlier: Choice[] = []): Choice[] {
  const [, providerId, endpoint, model] =
    /^([^@:\s]+)(?:@([^@:\s]+))?(?::(.+))?$/.exec(parseText(value)) ?? [];
  if (providerId) return [...earlier, { providerId, endpoint, model }];
  throw new InvalidArgumentError(
    'Write it as codex, codex@<endpoint>, codex:<model> or codex@<endpoint>:<model>.',
  );
}

export function withTask(
  command: Command,
  prompt = 'the task, in quotes; read from standard input if absent or -',
): Command {
  const before = command.registeredArguments.map((argument) => ` <${argument.name()}>`).join('');
  return command
    .argument('[prompt]', prompt)
    .showHelpAfterError(
      `Give the task as one argument, in quotes: harness ${command.name()}${before} "Fix the failing test"`,
    )
    .option('--prompt-file <file>', 'read the task from this file', parseText)
    .option('--instructions <text>', "text to add to the harness's system prompt")
    .addOption(
      new Option(
        '--policy <decision>',
        'what happens to commands, edits and other tool calls (default: ask)',
      ).choices(['ask', 'allow', 'deny']),
    )
    .option(
      '--check <command>',
      'a command that must pass after the work, such as "npm test"; it runs in the sandbox',
      parseText,
    )
    .option(
      '--max-attempts <count>',
      'how many checks there may be; each failure before the last goes back to the agent (default: 1)',
      parseAttempts,
    )
    .option('--plan', 'let the agent read but change nothing, and have it answer with a plan')
    .addOption(
      new Option('--effort <level>', "how hard the model thinks (default: the harness's)").choices([
        'low',
        'medium',
        'high',
        'max',
      ]),
    )
    .option(
      '--trust-workspace',
      "also load the workspace's hooks, plugins, MCP servers, subagents and commands",
    )
    .option('--file <file>', 'a file to put in the workspace for the task; repeatable', collect)
    .option('--skill <directory>', 'an Agent Skills folder; repeatable', collect)
    .option(
      '--mcp-config <file>',
      'the MCP config of Claude, VS Code, Cursor, Codex or another tool',
      parseText,
    );
}

/** For a command that makes a conversation. */
export function withEnvironment(command: Command): Command {
  return command.option(
    '--env <id|file>',
    "setup commands to run first: a YAML or JSON file, or a server's saved environment",
    parseText,
  );
}

export function withRunner(command: Command, defaultProvider: string): Command {
  return command
    .option('--provider <id>', `the harness to use (default: ${defaultProvider})`, parseText)
    .option('--model <name>', "the model (default: the provider's)", parseText)
    .option('--endpoint <id>', "the model endpoint (default: the provider's)", parseText)
    .option(
      '--fallback <id>',
      'a provider to try if the one before is unavailable or refused, as id or id@endpoint:model; repeatable',
      collectChoice,
    );
}

export function withWorkspace(command: Command, useOfPath: string): Command {
  return command
    .addOption(
      new Option('--path <directory>', `${useOfPath} a directory of the server's, under workspaces.roots`)
        .argParser(parseText)
        .conflicts('git'),
    )
    .option(
      '--git <url>',
      'start from a clone that the server makes; add #<ref> for a branch, tag or commit',
      parseText,
    )
    .option('--submodules', 'with --git: also clone the submodules')
    .addOption(credentialHelperOption());
}

export function withServer(
  command: Command,
  json = 'print JSON',
  url = 'the server (default: the one that serves the data directory)',
): Command {
  return command
    .option('--url <url>', url, parseText)
    .addOption(
      new Option(
        '--key <key>',
        "its key (default: the admin key, for the data directory's server alone)",
      ).env('HARNESS_API_KEY'),
    )
    .addOption(dataDirOption())
    .option('--json', json);
}

export function addServerCommand(
  parent: Command,
  usage: string,
  description: string,
  example: string,
): Command {
  return withServer(parent.command(usage)).description(description).addHelpText('after', examples(example));
}
