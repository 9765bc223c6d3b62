/** @import { Patch } from './types.ts' */
import { notify } from './acp.mjs';
import { wrap } from './wrap.mjs';

/** A patch sends this for each MCP tool that its agent has renamed for the model. */
export const TOOL_SHORTENED = '_harness/tool_shortened';

/**
 * Has a harness report the whole name of each MCP tool that it renames for the model.
 * @param {string} renamer
 * @param {'whole name' | 'server and tool'} takes
 * @returns {Patch<Record<string, (...given: string[]) => string>>}
 */
export function wholeToolNames(renamer, takes) {
  return {
    marker: `function ${renamer}(`,
    apply: (scope) =>
      wrap(scope, renamer, (rename, ...given) => {
        const name = rename(...given);
        const wholeName = takes === 'whole name' ? given[0] : ['mcp', ...given].join('__');
        if (name !== wholeName) notify(TOOL_SHORTENED, { name, wholeName });
        return name;
      }),
  };
}
