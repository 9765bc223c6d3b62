import { type Command, InvalidArgumentError, Option } from 'commander';
import { addServerCommand as add, examples } from './options.ts';

const load = (): Promise<typeof import('./commands/tenants.ts')> => import('./commands/tenants.ts');

/** The grammar of `harness tenants`. */
export function addTenantCommands(program: Command): void {
  const tenants = program
    .command('tenants')
    .description("Manage a server's tenants: their limits, budgets and erasure")
    .addHelpText('after', examples('harness tenants set acme --max-cost 50', 'harness tenants erase acme'));
  add(
    tenants,
    'list',
    'List the tenants, with their limits and budgets',
    'harness tenants list --json',
  ).action(async (options) => (await load()).list(options));
  add(tenants, 'show <id>', "Show a tenant's limits and budget", 'harness tenants show acme').action(
    async (id, options) => (await load()).show(id, options),
  );
  add(
    tenants,
    'set <id>',
    'Change the given limits or budget, and keep the rest',
    'harness tenants set acme --concurrency 4 --max-cost 50',
  )
    .option('--concurrency <count>', 'the most executions that run at once', parseWhole)
    .option('--max-queued <count>', 'the most executions that wait', parseWhole)
    .option('--requests-per-minute <count>', 'the most requests in a minute', parseWhole)
    .option('--storage-mb <count>', 'the most MiB in logs, files and uploads', parseWhole)
    .option('--max-cost <dollars>', 'the most US dollars in a period', parseAmount)
    .option('--max-tokens <count>', 'the most tokens in a period', parseWhole)
    .addOption(
      new Option('--period <period>', 'when the budget starts again, in UTC (default: month)').choices([
        'day',
        'month',
        'total',
      ]),
    )
    .option('--reset', "first put everything back to the server's defaults")
    .action(async (id, options) => (await load()).set(id, options));
  add(tenants, 'erase <id>', 'Remove all that a tenant has, for good', 'harness tenants erase acme')
    .option('--yes', 'do not ask for a confirmation')
    .option('--no-wait', 'return once it is accepted')
    .action(async (id, options) => (await load()).erase(id, options));
  add(tenants, 'erasures', 'List the erasures, done or under way', 'harness tenants erasures').action(
    async (options) => (await load()).erasures(options),
  );
}

function parseWhole(value: string): number {
  if (/^\d{1,15}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number.');
}

function parseAmount(value: string): number {
  if (/^\d{1,12}(\.\d+)?$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give an amount such as 50 or 0.25.');
}
