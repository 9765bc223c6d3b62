import { type Command, Option } from 'commander';
import { addServerCommand as add, collect, examples, parseText } from './options.ts';

const load = (): Promise<typeof import('./commands/endpoints.ts')> => import('./commands/endpoints.ts');

/** The grammar of `harness endpoints`. */
export function addEndpointCommands(program: Command): void {
  const saving = 'harness endpoints save work --api anthropic --api-key-env ANTHROPIC_API_KEY';
  const endpoints = program
    .command('endpoints')
    .description("Manage a server's model endpoints, or a tenant's own")
    .addHelpText('after', examples(saving, 'harness endpoints test work'));
  add(endpoints, 'list', 'List the endpoints', 'harness endpoints list --json').action(async (options) =>
    (await load()).list(options),
  );
  add(endpoints, 'show <id>', 'Show an endpoint, without its secrets', 'harness endpoints show work').action(
    async (id, options) => (await load()).show(id, options),
  );
  add(endpoints, 'save <id>', 'Create an endpoint, or change what is given of one', saving)
    .addOption(
      new Option('--api <format>', 'the API that it speaks; a new one needs it').choices([
        'anthropic',
        'openai',
        'openai-chat',
        'gemini',
      ]),
    )
    .option(
      '--base-url <url>',
      "its address, as the vendor's SDK takes it (default: the vendor's)",
      parseText,
    )
    .option('--api-key-env <variable>', 'read its key from this environment variable', parseText)
    .addOption(new Option('--api-key-stdin', 'read its key from standard input').conflicts('apiKeyEnv'))
    .addOption(new Option('--keyless', 'remove its key and headers').conflicts(['apiKeyEnv', 'apiKeyStdin']))
    .option(
      '--header-env <name=variable>',
      'a header, with its value from this variable; repeatable',
      collect,
    )
    .option('--provider <id>', 'keep it for this provider, and make it its default; repeatable', collect)
    .addOption(new Option('--any-provider', 'let any provider use it').conflicts('provider'))
    .addOption(
      new Option('--named-only', 'use it only where it is named').conflicts(['provider', 'anyProvider']),
    )
    .option('--name <text>', 'a name to show to people', parseText)
    .action(async (id, options) => (await load()).save(id, options));
  add(endpoints, 'test <id>', 'Ask an endpoint for its models', 'harness endpoints test work').action(
    async (id, options) => (await load()).test(id, options),
  );
  add(endpoints, 'delete <id>', 'Delete an endpoint and its key', 'harness endpoints delete work')
    .option('--release', "for a tenant's own: let its work go to the operator's endpoints")
    .action(async (id, options) => (await load()).remove(id, options));
}
