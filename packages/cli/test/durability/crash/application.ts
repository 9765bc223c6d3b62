/**
 * Plays one conversation as an application would, and gives all that the server showed or acknowledged. Each turn is
 * sent when the server has started again, so that every stop meets new work as well as old.
 */
export async function converse(client, plan, { onEvent, restarts }) {
  const conversation = await client.createConversation({ idempotencyKey: plan.idempotencyKey });
  const turns = [];
  for (const [index, turn] of plan.turns.entries()) {
    await restarts[index - 1];
    const idempotencyKey = `${plan.idempotencyKey}-${index}`;
    const request = { ...turn.request, idempotencyKey, conversationId: conversation.id };
    const followed = follow({ ...turn, request }, await client.startExecution(request));
    // It may fail before the last turn is sent.
    followed.catch(() => {});
    turns.push(followed);
  }

  async function follow(turn, accepted) {
    const { id } = accepted;
    const record = { ...turn, id, seen: [], replies: [accepted], answered: [] };
    const requests = [];
    async function answer(actionId) {
      if (plan.answersLate) await restarts.at(-1);
      try {
        record.replies.push(await client.respondToAction(id, actionId, { approved: turn.approves }));
        record.answered.push(actionId);
      } catch (error) {
        if (error.code !== 'ACTION_ALREADY_RESOLVED' || turn.cancelAt === undefined) throw error;
      }
    }
    async function cancel() {
      record.cancelled = await client.cancelExecution(id);
      record.replies.push(record.cancelled);
    }
    for await (const event of client.streamEvents(id)) {
      record.seen.push(event);
      onEvent(turn, event);
      if (event.type === 'action.required') requests.push(answer(event.data.id));
      if (event.sequence === turn.cancelAt) requests.push(cancel());
    }
    await Promise.all(requests);
    return record;
  }

  return { plan, conversation, turns: await Promise.all(turns) };
}
