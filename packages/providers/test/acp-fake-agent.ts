// An ACP agent whose prompt is a JSON list of steps. Its argument overrides its replies, by method.
import { createInterface } from 'node:readline';

const replies = {
  initialize: { result: { protocolVersion: 1 } },
  'session/new': { result: { sessionId: 'session' } },
  ...JSON.parse(process.argv[2] ?? '{}'),
};
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const update = (update) => send({ method: 'session/update', params: { sessionId: 'session', update } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const received = {};
let onAnswer = (_message) => {};
const answer = () =>
  new Promise((resolve) => {
    onAnswer = resolve;
  });

async function play(id, steps) {
  for (const step of steps) {
    if (step.say) say(step.say);
    if (step.echo) say(JSON.stringify(received[step.echo]));
    if (step.update) update(step.update);
    if (step.raw) process.stdout.write(`${step.raw}\n`);
    if (step.ask) {
      const options = (step.kinds ?? ['allow_always', 'allow_once', 'reject_always', 'reject_once']).map(
        (kind) => ({ kind, name: kind, optionId: `id-${kind}` }),
      );
      const params = { sessionId: 'session', toolCall: step.ask, options };
      send({ id: 'ask', method: 'session/request_permission', params });
      const { outcome } = (await answer()).result;
      say(outcome.optionId ?? outcome.outcome);
    }
    if (step.awaitCancel) await answer();
    if (step.exit) return process.stderr.write('out of cheese', () => process.exit(step.exit));
    if (step.reply) return send({ id, ...step.reply });
  }
  send({ id, result: { stopReason: 'end_turn' } });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  received[method] = params;
  if (method === 'session/prompt') return play(id, JSON.parse(params.prompt[0].text));
  if (!replies[method]) return onAnswer(message);
  const { replay, ...reply } = replies[method];
  if (replay) say(replay);
  send({ id, ...reply });
});
