/** @import { CallIds, EventClass, Kimi } from './types.ts' */

/**
 * For each subagent, the call that started it.
 * @type {Map<string, string | undefined>}
 */
export const parentCalls = new Map();

/**
 * A model may number the calls of each agent from zero.
 * @param {Kimi} kimi
 * @param {CallIds} call
 */
export function idOf(kimi, { agentId, turnId, toolCallId }) {
  return (agentId === 'main' ? '' : `${agentId}:`) + kimi.acpToolCallId(turnId, toolCallId);
}

/**
 * The same class, which also tells the listener of each new event.
 * @template Fields
 * @param {EventClass<Fields>} Event
 * @param {(fields: Fields) => void} listener
 * @returns {EventClass<Fields>}
 */
export function watching(Event, listener) {
  return class extends Event {
    /** @param {Fields} fields */
    constructor(fields) {
      super(fields);
      listener(fields);
    }
  };
}
