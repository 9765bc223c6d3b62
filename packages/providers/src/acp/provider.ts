import type { Provider } from '@harness-runtime/core';
import type { Manifest } from '@harness-runtime/protocol';
import { prepareEntry } from '../shared/entry-command.ts';
import { entryProvider } from '../shared/entry-provider.ts';
import type { HarnessOptions } from '../shared/harness-options.ts';
import { fillJson, placeholdersIn } from '../shared/template.ts';
import type { Dialect } from './dialect.ts';
import type { AcpEntry, BuiltInAcpEntry, Quirks } from './entry.ts';
import { openSession } from './session.ts';

/**
 * Any agent that speaks version 1 of the Agent Client Protocol on its standard streams.
 *
 * @example acp({ id: 'my-agent', command: 'node', args: ['/srv/agent.mjs'] })
 */
export function acp(entry: AcpEntry, options: HarnessOptions = {}): Provider {
  return builtInAcp(entry, options);
}

/** Also takes an entry's code, which is no part of the public interface. */
export function builtInAcp(entry: BuiltInAcpEntry, options: HarnessOptions = {}): Provider {
  const { mcpInSession = !placeholdersIn(entry).includes('mcpServers'), afterOpen = [] } = entry;
  const capabilities: Manifest['capabilities'] = {
    'event.streaming': 'native',
    'execution.cancel': 'native',
    'action.approval': 'native',
    'action.durable': 'emulated',
    'output.reasoning': 'native',
    'conversation.continuity': 'emulated',
    // Only what the agent asks about is governed.
    'policy.enforce': 'degraded',
    // Which transports the agent has, and whether it takes images, shows only once it has started.
    ...(mcpInSession && { 'extension.mcp': 'degraded' }),
    'input.image': 'degraded',
  };
  return entryProvider(entry, options, capabilities, async (context) => {
    const { command, setup, values, historyFits } = await prepareEntry(entry, context, options);
    const launch = {
      command,
      historyFits,
      authenticate: setup?.authenticate,
      mcpServers: mcpInSession ? context.config.mcpServers : undefined,
      afterOpen: afterOpen
        .filter(({ params }) =>
          placeholdersIn(params).every((name) => Reflect.get(values, name) !== undefined),
        )
        .map(({ method, params }) => ({ method, params: fillJson(params, values) as object })),
    };
    return openSession(context, launch, dialectOf(entry, setup?.dialect));
  });
}

export function dialectOf(entry: BuiltInAcpEntry, ofSession?: Quirks): Dialect {
  const { id, name = `The agent ${id}`, skills, asksAlways = false, tools = {} } = entry;
  const quirks = { ...entry.dialect, ...ofSession };
  const kinds = new Map(Object.entries(tools));
  return {
    ...quirks,
    name,
    skills,
    asksAlways,
    restateCall(given) {
      const call = quirks.restateCall ? quirks.restateCall(given) : given;
      const kind = kinds.get(call?.name ?? call?.title ?? '');
      return call && kind ? { ...call, kind } : call;
    },
  };
}
