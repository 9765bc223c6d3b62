import { installRelease } from '@harness-runtime/host';
import { interruption, UsageError } from '../exit.ts';
import { findHarness, HARNESS_IDS } from '../harnesses.ts';

export async function install(ids: string[]): Promise<void> {
  const harnesses = [...new Set(ids)].map((id) => {
    const harness = findHarness(id);
    if (harness) return harness;
    throw new UsageError(
      `There is no harness "${id}" to install. The choices are: ${HARNESS_IDS.join(', ')}.`,
    );
  });
  const signal = interruption();
  for (const { id, release } of harnesses) {
    const path = await installRelease(release, { onProgress: console.error, signal });
    console.log(`${id} ${release.version} is installed: ${path}`);
  }
}
