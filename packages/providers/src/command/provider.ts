import type { Provider } from '@harness-runtime/core';
import { prepareEntry } from '../shared/entry-command.ts';
import { entryProvider } from '../shared/entry-provider.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import type { BuiltInCommandEntry, CommandEntry } from './entry.ts';
import { placePrompt } from './prompt.ts';
import { followProcess } from './turn.ts';

/** Nothing can be asked of a program that only prints, so no entry may claim these. */
const UNSUPPORTED = {
  'policy.enforce': 'unsupported',
  'action.approval': 'unsupported',
  'action.input': 'unsupported',
  'action.durable': 'unsupported',
} as const;

/**
 * Any program that takes a prompt, prints a reply and exits. Each turn is a new process.
 *
 * @example command({ id: 'my-script', command: 'python3', args: ['/srv/agent.py'], output: 'jsonl' })
 */
export function command(entry: CommandEntry, options: HarnessOptions = {}): Provider {
  return builtInCommand(entry, options);
}

/** Also takes an entry's code, which is no part of the public interface. */
export function builtInCommand(entry: BuiltInCommandEntry, options: HarnessOptions = {}): Provider {
  const limited = { ...entry, capabilities: { ...entry.capabilities, ...UNSUPPORTED } };
  const capabilities = {
    'event.streaming': 'native',
    'execution.cancel': 'emulated',
    'conversation.continuity': 'emulated',
  } as const;
  return entryProvider(limited, options, capabilities, (context) => ({
    // No process holds the history, so each turn gets a new session, for which the core restates the log.
    isAlive: () => false,
    async run(turn) {
      const { values, stdin } = await placePrompt(entry, context.host, turn.prompt);
      const prepared = await prepareEntry(entry, context, options, values);
      turn.signal.throwIfAborted();
      const child = await context.host.spawn({ ...prepared.command, lastsOneTurn: true });
      child.write(stdin);
      child.endInput();
      await followProcess(entry, child, turn);
    },
  }));
}
