import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { ModelLimits, SessionHost } from '@harness-runtime/core';
import { z } from 'zod';

/** An entry here decides which tools Codex offers, and how it runs them. */
export const CATALOGUE_FOLDER = '.codex/catalogue';
const FILE = 'models.json';

const Catalogue = z.object({
  models: z.array(
    z.looseObject({
      tool_mode: z.unknown().optional(),
      model_messages: z.looseObject({ instructions_template: z.string() }).nullish(),
    }),
  ),
});

/**
 * Codex gives a model that it does not know no `apply_patch`, and a window of its own guessing. So it gets a catalogue
 * of that one model, made from its own entry for a model that calls tools directly and not from a script.
 * Gives the path of the catalogue, or nothing if this version of Codex has no such entry.
 */
export async function writeCatalogue(
  host: SessionHost,
  command: string,
  model: string,
  { contextWindow }: ModelLimits,
): Promise<string | undefined> {
  const CODEX_HOME = await host.writeFolder(CATALOGUE_FOLDER, []);
  const child = await host.spawn({ command, args: ['debug', 'models', '--bundled'], env: { CODEX_HOME } });
  child.endInput();
  const bundled = Catalogue.safeParse(await json(child.stdout).catch(() => undefined)).data;
  await child.kill();
  const plain = bundled?.models.find((each) => !each.tool_mode && each.model_messages);
  if (!plain?.model_messages) return undefined;
  const instructions = plain.model_messages.instructions_template.replace(/ based on GPT-[\d.]*\d/, '');
  const entry = {
    ...plain,
    slug: model,
    display_name: model,
    description: null,
    upgrade: null,
    base_instructions: instructions,
    model_messages: { ...plain.model_messages, instructions_template: instructions },
    context_window: contextWindow,
    max_context_window: contextWindow,
    // With one, Codex would have this model summarise the history when the conversation moves to another endpoint.
    comp_hash: null,
    // These are OpenAI's own.
    support_verbosity: false,
    supports_search_tool: false,
    service_tiers: [],
    additional_speed_tiers: [],
  };
  const content = JSON.stringify({ models: [entry] });
  return join(await host.writeFolder(CATALOGUE_FOLDER, [{ path: FILE, content }]), FILE);
}
