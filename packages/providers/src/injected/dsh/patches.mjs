/** @import { Patch, ProjectSettings } from '../shared/types.ts' */
import { mayQuote } from '../shared/may-quote.mjs';
import { wholeToolNames } from '../shared/tool-names.mjs';
import { wrap } from '../shared/wrap.mjs';

/**
 * @param {ProjectSettings} settings
 * @returns {Patch<never>[]}
 */
export function patchesFor({ quotable, requiredServers }) {
  /** @type {Patch<{ parseSkillFile(path: string, ...rest: unknown[]): Promise<unknown> }>} */
  const skillsInside = {
    marker: 'async function parseSkillFile(',
    apply: (skills) =>
      wrap(skills, 'parseSkillFile', async (parse, path, ...rest) =>
        mayQuote(path, quotable) ? parse(path, ...rest) : undefined,
      ),
  };
  // Its MCP client is loaded only for a server, and a patch that finds no place stops dsh.
  if (requiredServers.length === 0) return [skillsInside];
  return [skillsInside, wholeToolNames('publicToolName', 'server and tool')];
}
