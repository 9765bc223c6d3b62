import { join } from 'node:path';
import type { Command, SessionContext } from '@harness-runtime/core';
import { type Json, type JsonObject, ProtocolError } from '@harness-runtime/protocol';
import { stringify } from 'smol-toml';
import { effortFor } from './effort.ts';
import type { Entry, Setup } from './entry.ts';
import { type HarnessOptions, launchOf, optionsFor } from './harness-options.ts';
import { withLogin } from './login.ts';
import { relocate } from './relocation.ts';
import { skillTree } from './skill-folders.ts';
import { fillJson, fillText, placeholdersIn, type Values } from './template.ts';
import { VENDORS } from './vendors.ts';

export interface PreparedEntry<Prepared extends Setup> {
  command: Command;
  /** What the entry's own `prepare` gave. */
  setup: Prepared | undefined;
  values: Values;
  /** Whether the history in the home fits the place that the conversation is in, if that is known. */
  historyFits: boolean | undefined;
}

/** Writes an entry's configuration into the session's home, and gives the command that starts the harness on it. */
export async function prepareEntry<Prepared extends Setup>(
  entry: Entry<Prepared>,
  context: SessionContext,
  given: HarnessOptions,
  ofTurn: Values = {},
): Promise<PreparedEntry<Prepared>> {
  const { host, config } = context;
  const options = optionsFor(context, given);
  const values = { ...valuesOf(entry, context, options), effort: await effortFor(entry, context), ...ofTurn };
  const historyFits = entry.relocation && (await relocate(host, entry.relocation));
  const setup = await withLogin(entry, host, options, async () => {
    if (entry.skills) await host.writeFolder(entry.skills.folder, skillTree(config.skills ?? []));
    for (const [path, template] of Object.entries(entry.files ?? {}))
      await host.writeFile(path, fileText(path, template, values));
    return entry.prepare?.(context, options);
  });

  const { args = [], env = {}, readOnly = [] } = entry;
  const { command, args: first = [] } = await launchOf(options, entry, []);
  const fixed = args.flat().filter((argument) => placeholdersIn(argument).length === 0);
  const variables = Object.entries(env).map(([name, template]) => [name, fillText(template, values)]);
  return {
    setup,
    values,
    historyFits,
    command: {
      command,
      args: [
        ...first,
        ...args.flatMap((group) => fillArguments([group].flat(), values)),
        ...(setup?.args ?? []),
      ],
      env: {
        ...options.env,
        ...Object.fromEntries(variables.filter(([, text]) => text !== undefined)),
        ...setup?.env,
      },
      reads: [...first, ...fixed],
      readOnly,
    },
  };
}

function valuesOf(
  entry: Entry<Setup>,
  { host, config }: SessionContext,
  { endpoint }: HarnessOptions,
): Values {
  const api = endpoint?.api ?? entry.modelApis?.[0];
  const baseUrl = endpoint?.baseUrl ?? (api && endpoint?.apiKey ? VENDORS[api].baseUrl : undefined);
  if (config.model?.startsWith('-'))
    throw new ProtocolError(
      'PROVIDER_ERROR',
      'A model cannot begin with "-", which a program would take for an option.',
    );
  return {
    home: host.home,
    workspace: host.workspace,
    model: config.model,
    ...endpoint?.limits,
    baseUrl,
    origin: baseUrl?.replace(/\/v1\/?$/, ''),
    // Harnesses want a key even for an endpoint that does not.
    apiKey: baseUrl && (endpoint?.apiKey || 'none'),
    instructions: config.instructions,
    skills: entry.skills && config.skills && join(host.home, entry.skills.folder),
    mcpServers: config.mcpServers,
  };
}

function fillArguments(group: string[], values: Values): string[] {
  const filled = group.map((template) => fillText(template, values)).filter((text) => text !== undefined);
  return filled.length === group.length ? filled : [];
}

/** A file with an absent value is written empty, so that nothing of an earlier session stays in it. */
function fileText(path: string, template: string | JsonObject, values: Values): string {
  if (typeof template === 'string') return fillText(template, values) ?? '';
  const content = fillJson(template, values) as Record<string, Json>;
  return path.endsWith('.toml') ? stringify(content) : JSON.stringify(content);
}
