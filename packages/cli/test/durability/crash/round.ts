import { readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isTerminalEvent } from '@harness-runtime/protocol';
import { expect } from 'vitest';
import { listProcesses, readIfPossible } from '../../../../host/src/process-table.ts';
import { patiently } from '../service.ts';
import { converse } from './application.ts';
import { checkConversation } from './checks.ts';
import { planRound } from './plan.ts';

/** A stop comes this long after the last event at the latest, since the turns may have fewer events left than it waits for. */
const LULL_MS = 150;

/**
 * Stops the server three times under one load, lets the load finish, and checks it. The seed fixes the load and the
 * points of the stops. How the two interleave is up to the machine.
 */
export async function playRound(service, seed, count) {
  const { agent, stops, conversations } = planRound(seed);
  let up = Promise.withResolvers<void>();
  up.resolve();
  const client = service.connect({
    maxRetries: 20,
    fetch: (request) => up.promise.then(() => fetch(request)),
  });
  const restarts = stops.map(() => Promise.withResolvers<void>());
  let isAgentAtWork = agent !== undefined;
  let onCounted = () => {};
  // While an agent works, only its events count, or the mock's would bring every stop before it had begun.
  function onEvent({ commands }, event) {
    if (commands && isTerminalEvent(event)) isAgentAtWork = false;
    if (commands || !isAgentAtWork) onCounted();
  }
  const hooks = { onEvent, restarts: restarts.map(({ promise }) => promise) };
  const load = Promise.all(conversations.map((plan) => converse(client, plan, hooks)));

  const afterEvents = (wanted) =>
    new Promise<void>((resolve) => {
      let [seen, lull] = [0, undefined];
      onCounted = () => {
        clearTimeout(lull);
        if (++seen >= wanted) resolve();
        else if (!isAgentAtWork) lull = setTimeout(resolve, LULL_MS);
      };
    });

  const deaths = [];
  const survivors = [];
  for (const [index, { signal, inRecovery, afterEvents: events, afterMs }] of stops.entries()) {
    if (!inRecovery) await Promise.race([afterEvents(events), load]);
    await sleep(afterMs);
    const signalledAt = new Date().toISOString();
    const dead = service.server.stop(signal);
    const waiting = up;
    up = Promise.withResolvers();
    waiting.resolve(up.promise);
    await dead;
    const goneAt = new Date().toISOString();
    // A server that stops in order adds to the logs, so they are read as they stood at the signal.
    deaths.push({ signal, goneAt, time: signal === 'SIGKILL' ? goneAt : signalledAt });
    survivors.push(...processesOf(service));

    const isCutShort = stops[index + 1]?.inRecovery;
    await service.launch().printed(isCutShort ? /recovering executions|Listening on/ : /Listening on/);
    if (!isCutShort) up.resolve();
    restarts[index].resolve();
  }

  const cuts = await Promise.all(
    (await load).map(async (played) => {
      const found = await checkConversation(service, played, deaths, count);
      await service.client.deleteConversation(played.conversation.id);
      return found;
    }),
  );
  const alive = () => listProcesses().filter(({ identity }) => survivors.includes(identity));
  await expect.poll(alive, { ...patiently, message: 'what a dead server left running' }).toEqual([]);

  for (const death of deaths) {
    const hit = cuts.flat().filter((cut) => cut.death === death);
    count('stops', hit.length > 0 ? death.signal : 'with no turn running');
    for (const providerId of new Set(hit.map(({ providerId }) => providerId)))
      count('stops in a turn of', providerId);
  }
}

/** Every process that names the service's directory, or works in it. Only Linux tells. */
export function processesOf({ user }) {
  const directoryOf = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`);
    } catch {
      return '';
    }
  };
  const isOurs = ({ pid }) =>
    [directoryOf(pid), readIfPossible(`/proc/${pid}/cmdline`), readIfPossible(`/proc/${pid}/environ`)].some(
      (text) => text.includes(user.root),
    );
  return listProcesses()
    .filter(isOurs)
    .map(({ identity }) => identity);
}
