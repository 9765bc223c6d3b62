/** Each call of a log, with how it ended and how it was answered. */
export function callsOf(events) {
  const calls = new Map();
  const guarded = new Map();
  for (const { type, data } of events) {
    if (type === 'tool.started') calls.set(data.callId, { ...data });
    if (type === 'tool.completed') calls.get(data.callId).status = data.status;
    if (type === 'action.required')
      guarded.set(data.id, Object.assign(calls.get(data.payload.callId), { asked: true }));
    if (type === 'action.responded') guarded.get(data.actionId).approved = data.approved;
  }
  return [...calls.values()];
}

export const isFinished = ({ status }) => status !== undefined && status !== 'cancelled';

/** It has side effects, nothing held it back, and its outcome is unknown. */
export const isUnderWay = (call) =>
  call.kind !== 'fetch' && !isFinished(call) && (!call.asked || call.approved);
