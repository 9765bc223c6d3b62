/** A preload takes this option away, so a build that runs no preload refuses to start. */
export const PRELOADED_OPTION = '--needs-the-tested-npm-release';

export function removePreloadedOption() {
  process.argv = process.argv.filter((argument) => argument !== PRELOADED_OPTION);
}
