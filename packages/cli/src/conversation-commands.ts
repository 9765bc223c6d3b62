import type { Command } from 'commander';
import { Option } from 'commander';
import {
  collect,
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

const loadConversations = (): Promise<typeof import('./commands/conversations.ts')> =>
  import('./commands/conversations.ts');
const loadRespond = (): Promise<typeof import('./commands/respond.ts')> => import('./commands/respond.ts');
const loadStop = (): Promise<typeof import('./commands/stop.ts')> => import('./commands/stop.ts');

const WORK_ID = ['<id>', 'an execution, or a conversation for the one at work in it', parseText] as const;
const ACTION_ID = [
  '<id>',
  'an action, or the execution or conversation in which just one waits',
  parseText,
] as const;
const EVENTS = 'print every event as one line of JSON';

/** The grammar of the commands that start, watch and control work on a running server. */
export function addConversationCommands(program: Command): void {
  const add = (name: string, description: string, ...lines: string[]): Command =>
    program
      .command(name)
      .description(description)
      .addHelpText('after', examples(...lines));

  const create = add(
    'new',
    'Make a conversation, start its task if given, and print its id',
    'harness new --provider codex --path . "Fix the failing test"',
    'harness new --git https://example.com/app.git#main --profile careful < task.md',
    'id=$(harness new)',
  );
  withTask(
    create,
    'the first task, in quotes; read from standard input if it is -, or if absent beside an option of a task, such as --provider',
  );
  withServer(withWorkspace(withEnvironment(withProfile(create)), 'work in place in')).action(
    async (prompt, options) => (await loadConversations()).create(prompt, options),
  );

  const send = add(
    'send',
    'Give a conversation a task and watch it; Ctrl-C detaches',
    'harness send conv_7d1f0c "Now add a test"',
    'harness send conv_7d1f0c --provider claude-code --prompt-file review.md --detach',
  ).argument('<conversation>', 'as `new` or `list` printed it', parseText);
  withProfile(withTask(send), 'that of the task before, else ').option(
    '--detach',
    "print the execution's id, and do not watch",
  );
  withServer(send, `${EVENTS}; with --detach, the execution`).action(async (id, prompt, options) =>
    (await loadConversations()).send(id, prompt, options),
  );

  withServer(
    add(
      'attach',
      'Watch a task from its start, and answer it; Ctrl-C detaches',
      'harness attach conv_7d1f0c',
      'harness attach exec_4b9a2e --json',
    ),
    EVENTS,
  )
    .argument(...WORK_ID)
    .action(async (id, options) => (await loadConversations()).attach(id, options));

  withServer(
    add(
      'steer',
      'Add to a task while the agent works on it',
      'harness steer exec_4b9a2e "Leave the tests alone"',
    ),
  )
    .argument(...WORK_ID)
    .argument('<text>', 'what to tell the agent, in quotes', parseText)
    .action(async (id, text, options) => (await loadConversations()).steer(id, text, options));

  withServer(
    add(
      'rewind',
      "Put the files and the agent's memory back to where a task left them",
      'harness rewind conv_7d1f0c',
      'harness rewind conv_7d1f0c exec_4b9a2e',
      'harness rewind conv_7d1f0c --undo 1',
    ).option('--undo <number>', 'get back what that rewind replaced', parseCount),
  )
    .argument('<conversation>', 'as `new` or `list` printed it', parseText)
    .argument('[execution]', 'the task to go back to (default: the one before the latest)', parseText)
    .action(async (id, execution, options) =>
      (await import('./commands/rewind.ts')).rewind(id, execution, options),
    );

  const list = add(
    'list',
    'List conversations, their tasks, or what waits for an answer',
    'harness list',
    'harness list conv_7d1f0c',
    'harness list --pending',
  )
    .argument('[conversation]', 'list its executions', parseText)
    .option(
      '--pending',
      'show every approval and question that waits, in full, and what waits for an application',
    )
    .addOption(
      new Option('--limit <count>', 'the most to list, newest first')
        .argParser(parseCount)
        .default(20)
        .conflicts('pending'),
    );
  withServer(list).action(async (id, options) => (await import('./commands/list.ts')).list(id, options));

  withServer(
    add('approve', 'Let a waiting tool call run', 'harness approve act_91c3d8').option(
      '--reason <text>',
      'why, for the record',
      parseText,
    ),
  )
    .argument(...ACTION_ID)
    .action(async (id, options) => (await loadRespond()).approve(id, options));

  withServer(
    add(
      'deny',
      'Refuse a waiting tool call or question',
      'harness deny act_91c3d8 --reason "Use pnpm"',
    ).option('--reason <text>', 'what the agent is told', parseText),
  )
    .argument(...ACTION_ID)
    .action(async (id, options) => (await loadRespond()).deny(id, options));

  withServer(
    add(
      'answer',
      "Answer an agent's questions",
      'harness answer act_91c3d8 "Use PostgreSQL"',
      'harness answer conv_7d1f0c 2 1,3',
    ),
  )
    .argument(...ACTION_ID)
    .argument('<answer...>', "one for each question: your own words, or an option's number or label", collect)
    .action(async (id, answers, options) => (await loadRespond()).answer(id, answers, options));

  withServer(
    add('cancel', 'Stop one task, and wait until it has stopped', 'harness cancel exec_4b9a2e').option(
      '--reason <text>',
      'why, for the record',
      parseText,
    ),
  )
    .argument(...WORK_ID)
    .action(async (id, options) => (await loadStop()).cancel(id, options));

  withServer(
    add(
      'kill',
      'End all tasks and processes of a conversation; keep its files',
      'harness kill conv_7d1f0c',
    ).option('--reason <text>', 'why, for the record', parseText),
  )
    .argument('<id>', 'a conversation, or any execution of it', parseText)
    .action(async (id, options) => (await loadStop()).kill(id, options));

  withServer(
    add(
      'forward',
      "Bring an agent's server to a port of this machine; Ctrl-C stops",
      'harness forward conv_7d1f0c 3000',
      'harness forward conv_7d1f0c 5173 --local-port 8080',
    ).option(
      '--local-port <port>',
      'where to listen; by default the same port, or else a free one',
      parsePort,
    ),
  )
    .argument('<conversation>', 'as `new` or `list` printed it', parseText)
    .argument('<port>', "where the agent's server listens", parsePort)
    .action(async (id, port, options) => (await import('./commands/forward.ts')).forward(id, port, options));
}

function withProfile(command: Command, firstDefault = ''): Command {
  return withRunner(command, `${firstDefault}the only one that is ready`).addOption(
    new Option('--profile <id>', 'a saved provider and config').argParser(parseText).conflicts('provider'),
  );
}
