/** @import { Patch } from '../shared/types.ts' */

/**
 * Keeps Pi from renaming a project's `.pi/commands`. A version without this function renames nothing.
 * @returns {Patch<{ migrateCommandsToPrompts(): boolean }>[]}
 */
export function patchesFor() {
  return [
    {
      marker: 'function migrateCommandsToPrompts(',
      isOptional: true,
      apply(pi) {
        pi.migrateCommandsToPrompts = () => false;
      },
    },
  ];
}
