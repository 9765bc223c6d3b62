import { Requests, send, watchReplies } from '../shared/acp.mjs';

/** What the parts of the plugin know of the one conversation that the process holds. */
export const state = {
  /** @type {string | undefined} */
  mainSession: undefined,
  /**
   * The HTTP status of the latest model call, if it failed.
   * @type {number | undefined}
   */
  failedStatus: undefined,
  /**
   * For each subagent's session, the call that started it.
   * @type {Map<string, string>}
   */
  parents: new Map(),
};

let isWatching = false;

export const requests = new Requests((request) => {
  if (!isWatching) watchReplies((reply) => requests.settle(reply));
  isWatching = true;
  send(request);
});

/**
 * @param {string} sessionID
 * @param {string} callID
 */
export function idsOf(sessionID, callID) {
  if (sessionID === state.mainSession) return { toolCallId: callID };
  return { toolCallId: `${sessionID}/${callID}`, parentCallId: state.parents.get(sessionID) };
}
