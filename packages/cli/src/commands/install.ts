import { installRelease } from '@harness-runtime/host';
import { loadSettings } from '../config/settings.ts';
import { interruption, UsageError } from '../exit.ts';
import { findHarness, HARNESSES, type Harness } from '../harnesses.ts';
import { printableJson } from '../terminal/text.ts';

export async function install(ids: string[], options: { config?: string; json?: boolean }): Promise<void> {
  const known = ids.every(findHarness) ? HARNESSES : await configuredHarnesses(options.config);
  const wanted = [...new Set(ids)].map((id) => {
    const { release, installHint } = known.find((harness) => harness.id === id) ?? {};
    if (release) return { id, release };
    const choices = known.filter((harness) => harness.release).map((harness) => harness.id);
    throw new UsageError(
      installHint
        ? `${id} does not come from npm. Install it with: ${installHint}`
        : `There is no harness "${id}" to install. The choices are: ${choices.join(', ')}.`,
    );
  });
  const signal = interruption();
  const installed: { id: string; version: string; path: string }[] = [];
  for (const { id, release } of wanted) {
    const path = await installRelease(release, { onProgress: console.error, signal });
    installed.push({ id, version: release.version, path });
    if (!options.json) console.log(`${id} ${release.version} is installed: ${path}`);
  }
  if (options.json) console.log(printableJson({ installed }, 2));
}

async function configuredHarnesses(config: string | undefined): Promise<Harness[]> {
  const { providers } = await loadSettings(config);
  return [...new Set(providers.flatMap(({ harness }) => harness ?? []))];
}
