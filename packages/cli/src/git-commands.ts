import { type Command, InvalidArgumentError } from 'commander';
import { addServerCommand as add, credentialHelperOption, parseText } from './options.ts';

const loadGit = (): Promise<typeof import('./commands/git.ts')> => import('./commands/git.ts');

/** The grammar of the commands that reach the repository which a conversation was cloned from. */
export function addGitCommands(program: Command): void {
  add(
    program,
    'push <conversation>',
    "Send a conversation's work to a branch of its repository",
    'harness push conv_7d1f0c --branch agent/fix-login --message "Fix the login"',
  )
    .requiredOption('--branch <name>', 'the branch of the remote', parseText)
    .option('--message <text>', 'the message of the commit for what is uncommitted', parseText)
    .option('--author <author>', 'its author, as in "Ada <ada@example.com>"', parseAuthor)
    .option('--allow-default-branch', "let it be the remote's default branch")
    .addOption(credentialHelperOption())
    .action(async (id, options) => (await loadGit()).push(id, options));

  add(
    program,
    'fetch <conversation>',
    'Update the remote branches, so that the agent can rebase',
    'harness fetch conv_7d1f0c',
  )
    .addOption(credentialHelperOption())
    .action(async (id, options) => (await loadGit()).fetchBranches(id, options));
}

function parseAuthor(value: string): { name: string; email: string } {
  const [, name, email] = /^([^<>]+)<([^<>]+)>\s*$/.exec(value)?.map((part) => part.trim()) ?? [];
  if (name && email) return { name, email };
  throw new InvalidArgumentError('Give a name and an address, as in "Ada <ada@example.com>".');
}
