import type { Command } from 'commander';
import { addServerCommand as add, examples, parseText } from './options.ts';

const FORCE = ['--force', 'replace a file that exists'] as const;
const loadFiles = (): Promise<typeof import('./commands/files.ts')> => import('./commands/files.ts');

/** The grammar of the commands that move and copy a conversation's files. */
export function addFileCommands(program: Command): void {
  const files = program
    .command('files')
    .description('Send files to a server, and fetch what its agents made')
    .addHelpText(
      'after',
      examples('harness files upload paper.pdf', 'harness files get exec_4b9a2e --output out'),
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
    'harness files get exec_4b9a2e index.html --output out',
  )
    .option('--output <directory>', 'where they go, under their paths in the workspace', parseText, '.')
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
    'patch <id>',
    "Download an execution's changes, or all of a conversation's",
    'harness files patch exec_4b9a2e | git apply',
  )
    .option('--output <file>', 'where it goes (default: standard output; with --json, <id>.patch)', parseText)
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
