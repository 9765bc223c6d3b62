import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scheduler } from '../src/memory/scheduler.ts';

const TENANTS = ['a', 'b', 'c'];
const step = fc.record({
  kind: fc.constantFrom('admit', 'admit', 'admit', 'leave', 'leave', 'pause', 'resume', 'limit'),
  tenant: fc.constantFrom(...TENANTS),
  pick: fc.nat(59),
});

test('slots keep to every limit, never lie idle, and go to the tenant that holds the fewest', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 4 }),
    fc.array(step, { minLength: 20, maxLength: 80 }),
    async (concurrency, steps) => {
      const caps = { a: 1, b: 3, c: Number.POSITIVE_INFINITY };
      let changed = () => {};
      const scheduler = new Scheduler(
        { concurrency, maxQueued: 1000 },
        {
          limitsOf: (tenant) => ({ concurrency: caps[tenant] }),
          onChange: (listener) => (changed = listener),
        },
      );
      let live = [];
      const faults = [];
      const count = (state, tenant) =>
        live.filter((job) => job.state === state && (!tenant || job.tenant === tenant)).length;
      const startable = () =>
        live.filter(
          (job) =>
            job.state === 'waiting' &&
            live.find(({ lane }) => lane === job.lane) === job &&
            count('running', job.tenant) < caps[job.tenant],
        );

      function ask(job) {
        job.state = 'waiting';
        void job.ticket.acquire().then(() => {
          const rivals = startable();
          if (!rivals.includes(job)) faults.push('out of turn, or over its cap');
          if (rivals.some(({ tenant }) => count('running', tenant) < count('running', job.tenant)))
            faults.push('unfair');
          job.state = 'running';
        });
      }

      for (const { kind, tenant, pick } of steps) {
        const job = live[pick % live.length];
        if (kind === 'admit') {
          const lane = `${tenant}${pick % 4}`;
          live.push({ tenant, lane, ticket: scheduler.admit(tenant, lane) });
          ask(live.at(-1));
        } else if (kind === 'limit') {
          caps[tenant] = 1 + (pick % 3);
          changed();
        } else if (kind === 'leave' && job) {
          live = live.filter((other) => other !== job);
          job.ticket.leave();
        } else if (kind === 'pause' && job?.state === 'running') {
          job.state = 'paused';
          job.ticket.stepAside();
        } else if (kind === 'resume' && job?.state === 'paused') ask(job);
        await Promise.resolve();

        expect(faults).toEqual([]);
        expect(scheduler.load()).toEqual({ running: count('running'), queued: count('waiting') });
        expect(count('running')).toBeLessThanOrEqual(concurrency);
        if (count('running') < concurrency) expect(startable()).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test('tenants take turns at a single slot', async () => {
  const scheduler = new Scheduler({ concurrency: 1, maxQueued: 1000 });
  const blocker = scheduler.admit('z', 'z');
  const order = [];
  const done = [...'aaabbbccc'].map(async (tenant, index) => {
    const ticket = scheduler.admit(tenant, `conversation ${index}`);
    await ticket.acquire();
    order.push(tenant);
    ticket.leave();
  });
  blocker.leave();
  await Promise.all(done);
  expect(order.join('')).toBe('abcabcabc');
});

test('as many slots are offered as even out the shares, and none to a tenant at its own limit', () => {
  const offersTo = (waiting, concurrency) => {
    const quotas = { limitsOf: (tenant) => (tenant === 'b' ? { concurrency } : {}), onChange() {} };
    const scheduler = new Scheduler({ concurrency: 8, maxQueued: 1000 }, quotas);
    const tickets = Array.from({ length: 20 }, (_, at) => scheduler.admit('a', `a${at}`));
    for (let at = 0; at < waiting; at++) scheduler.admit('b', `b${at}`);
    return tickets.slice(0, 8).filter((ticket) => ticket.offerSlot()).length;
  };
  expect([offersTo(0), offersTo(1), offersTo(3), offersTo(50), offersTo(50, 2)]).toEqual([0, 1, 3, 4, 2]);
});

test('a tenant that fills the slots and the queue leaves another room to start and to wait', () => {
  const scheduler = new Scheduler({ concurrency: 32, maxQueued: 200 });
  const submit = (tenant, count) =>
    Array.from({ length: count }, () => scheduler.admit(tenant, crypto.randomUUID()));
  submit('greedy', 230);
  expect(scheduler.load()).toEqual({ running: 30, queued: 200 });
  expect(() => submit('greedy', 1)).toThrow('The queue is full');
  submit('modest', 3);
  expect(scheduler.load()).toEqual({ running: 31, queued: 202 });
  expect(() => submit('modest', 1)).toThrow('The queue is full');
  submit('default', 1);
  expect(scheduler.load()).toEqual({ running: 32, queued: 202 });
});
