import { createHash } from 'node:crypto';

const CONVERSATIONS = 12;
const TURNS = 3;

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let drawn = 0;
  return (bound) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % bound;
}

/** Every choice is made before the load begins, so the order of replies changes none. */
export function planLoad(seed, below) {
  const steps = [
    () => ({ text: 'word ', repeat: 1 + below(15), delayMs: 1 + below(3) }),
    () => ({ text: 'burst é\u2028'.repeat(20), repeat: 1 + below(300) }),
    () => ({ tool: { name: 'look', kind: 'fetch', output: 'seen' } }),
    () => ({ tool: { name: 'shell', kind: 'execute', input: { command: `make ${below(3)}` } } }),
    () => ({ approval: { title: 'May I?' } }),
  ];
  const policy = { default: 'ask', rules: [{ kind: 'fetch', decision: 'allow' }] };
  return Array.from({ length: CONVERSATIONS }, (_, index) => ({
    idempotencyKey: `${seed}-${index}`,
    answersLate: index % 4 === 0,
    turns: Array.from({ length: TURNS }, (_, turn) => ({
      request: {
        providerId: 'mock',
        input: `turn ${turn}`,
        idempotencyKey: `${seed}-${index}-${turn}`,
        config: {
          policy,
          options: { script: Array.from({ length: 2 + below(4) }, () => steps[below(steps.length)]()) },
        },
      },
      approves: below(4) > 0,
      cancelAt: below(5) === 0 ? 1 + below(10) : undefined,
    })),
  }));
}

/** Plays one conversation as an application would, and gives all that the server showed or acknowledged. */
export async function converse(client, plan, { onEvent, lastRestart }) {
  const conversation = await client.createConversation({ idempotencyKey: plan.idempotencyKey });
  const turns = [];
  for (const turn of plan.turns) {
    const accepted = await client.startExecution({ ...turn.request, conversationId: conversation.id });
    turns.push(follow(turn, accepted));
  }

  async function follow(turn, accepted) {
    const { id } = accepted;
    const record = { ...turn, id, seen: [], replies: [accepted], answered: [] };
    const requests = [];
    async function answer(actionId) {
      if (plan.answersLate) await lastRestart;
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
      onEvent();
      if (event.type === 'action.required') requests.push(answer(event.data.id));
      if (event.sequence === turn.cancelAt) requests.push(cancel());
    }
    await Promise.all(requests);
    return record;
  }

  return { plan, conversation, turns: await Promise.all(turns) };
}
