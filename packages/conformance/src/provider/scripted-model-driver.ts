import type { JsonObject } from '@harness-runtime/protocol';
import type { ProviderDriver, Task } from './driver.ts';

/** The steps of the scripted model that this driver uses. */
interface Step {
  think?: string;
  say?: string;
  recall?: string;
  find?: string;
  echo?: string;
  skill?: { name: string; file?: string };
  mcp?: { server: string; tool: string; input: JsonObject; description?: string };
  run?: string;
  read?: { path: string };
  write?: { path: string; content: string };
  ask?: { question: string; options: string[] };
  json?: JsonObject;
  tool?: NativeCall;
  fail?: {
    status?: number;
    as?: 'bad-key' | 'no-credit' | 'overloaded' | 'empty';
    retryAfter?: number;
    times?: number;
  };
  stop?: 'cut' | 'refusal';
  limits?: { windowTokens?: number; images?: boolean; toolNameLength?: number };
  hang?: true;
  afterFailedCheck?: true;
}

interface NativeCall {
  name: string;
  namespace?: string;
  input: JsonObject;
}

export interface ScriptedModelDriverOptions {
  /** The harness's own call that hands a prompt to a subagent. Needed for `extension.subagents`. */
  subagent?: ((prompt: string) => NativeCall) | undefined;
  /** The harness's own call that asks the user, for a harness that does not list that tool in its requests. */
  question?: ((question: string, options: string[]) => NativeCall) | undefined;
  /** Needed for `workspace.trust`. */
  projectCode?: ProviderDriver['projectCode'];
}

/** What the scripted model reports for every call. */
const USAGE = { inputTokens: 100, outputTokens: 20, cacheReadTokens: 10 };
const DONE: Step = { say: 'Done.' };

/** Drives any harness that is pointed at the scripted model. Pass it that package's `script` function. */
export function scriptedModelDriver(
  script: (...steps: Step[]) => string,
  { subagent, question: askWith, projectCode }: ScriptedModelDriverOptions = {},
): ProviderDriver {
  const play = (...steps: Step[]): Task => ({ input: script(...steps) });
  return {
    say: (say) => play({ say }),
    receive: (text) => ({ input: `${text} ${script({ recall: text })}`, reply: 'remembered' }),
    hang: (say) => play({ say, hang: true }),
    think: (think, say) => play({ think, say }),
    run: (run) => play({ run }, DONE),
    runOnce: (run) => play({ run }, DONE),
    runAll: (commands) => play(...commands.map((run) => ({ run })), DONE),
    read: (path) => play({ read: { path } }, { say: '{{result}}' }),
    write: (path, content) => play({ write: { path, content } }, DONE),
    delegate: subagent && ((run) => play({ tool: subagent(script({ run }, DONE)) }, DONE)),
    ask: (question, options) =>
      play(askWith ? { tool: askWith(question, options) } : { ask: { question, options } }, {
        say: '{{result}}',
      }),
    recall: (recall) => play({ recall }),
    find: (find) => play({ find }),
    echoSteer: (echo, run) => play(...(run ? [{ run }] : []), { echo }),
    mend: (find, run) => play(DONE, { afterFailedCheck: true, run }, { find }),
    showEffort: () => play({ say: '{{effort}}' }),
    openSkill: (name, file) => play({ skill: { name } }, ...(file ? [{ skill: { name, file } }] : []), DONE),
    callMcp: (server, tool, input, description) =>
      play(
        { mcp: { server, tool, input, description }, ...(description && { limits: { toolNameLength: 64 } }) },
        { say: '{{result}}' },
      ),
    callTool: ({ name, description }, input) =>
      play(
        { mcp: { server: 'app', tool: name.replace(/\W/g, '_'), input, description } },
        { say: '{{result}}' },
      ),
    projectCode,
    spend: () => ({ ...play(DONE), usage: USAGE }),
    json: (json) => play({ json }),
    fail: (status) => play({ fail: { status } }),
    meet: (as) => play(as === 'refusal' ? { stop: as } : { fail: { as } }),
    falter: (as, say) =>
      play(
        { fail: { ...(as === 'rate-limit' ? { status: 429, retryAfter: 1 } : { as }), times: 1 } },
        { say },
      ),
    cut: (start, rest) => play({ say: start, stop: 'cut' }, { say: rest }),
    sayWithin: (limits, say) => play({ limits, say }),
  };
}
