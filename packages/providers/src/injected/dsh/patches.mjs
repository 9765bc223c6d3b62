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
  // It keeps each variable from its commands whose name has a word such as KEY. Only its own is not meant for them.
  /** @type {Patch<{ SENSITIVE_ENV_PATTERN: RegExp }>} */
  const projectVariables = {
    marker: 'const SENSITIVE_ENV_PATTERN =',
    isOptional: true,
    apply: ({ SENSITIVE_ENV_PATTERN }) =>
      wrap(SENSITIVE_ENV_PATTERN, 'test', (_test, name) => name === 'DEEPSEEK_API_KEY'),
  };
  // Its MCP client is loaded only for a server, and a patch that finds no place stops dsh.
  if (requiredServers.length === 0) return [skillsInside, projectVariables];
  return [skillsInside, projectVariables, wholeToolNames('publicToolName', 'server and tool')];
}
