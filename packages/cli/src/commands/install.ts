import { installRelease } from '@harness-runtime/host';
import { loadSettings } from '../config/settings.ts';
import { interruption, UsageError } from '../exit.ts';
import { findHarness, HARNESSES, type Harness } from '../harnesses.ts';

export async function install(ids: string[], options: { config?: string }): Promise<void> {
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
  for (const { id, release } of wanted) {
    const path = await installRelease(release, { onProgress: console.error, signal });
    console.log(`${id} ${release.version} is installed: ${path}`);
  }
}

async function configuredHarnesses(config: string | undefined): Promise<Harness[]> {
  const { providers } = await loadSettings(config);
  return [...new Set(providers.flatMap(({ harness }) => harness ?? []))];
}
