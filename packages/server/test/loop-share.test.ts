import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createMemoryStore, createRuntime } from '@harness-runtime/core';
import { canonicalJson, copyJson } from '@harness-runtime/util/internal';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { LongSteps } from '../src/fair-share/long-steps.ts';
import { paceOf } from '../src/fair-share/scope.ts';
import { BodyRoom, jsonParts, LoopShare, metered, scope, sharesOf } from '../src/internal.ts';

const MIB = 2 ** 20;
const createdAt = new Date(0).toISOString();

/** Shares on a clock that moves only when it is told to. `busy` keeps another tenant active meanwhile. */
function scene({ busy }) {
  let [now, alarms] = [1e6, []];
  const shares = new LoopShare({
    now: () => now,
    after(ms, callback) {
      const alarm = { at: now + ms, callback };
      alarms.push(alarm);
      return () => {
        alarms = alarms.filter((other) => other !== alarm);
      };
    },
  });
  const [share, other] = [shares.of('noisy'), shares.of('other')];
  const state = { busy, stall: (ms) => (now += ms) };
  if (busy) other.noteActive();
  /** How far the clock moves before the work is over. */
  async function timeOf(work) {
    const began = now;
    let outcome = null;
    Promise.resolve(work).then(
      () => (outcome = {}),
      (error) => (outcome = { error }),
    );
    for (await nextTurn(); !outcome; await nextTurn()) {
      const { at, callback } = alarms.sort((a, b) => a.at - b.at).shift();
      now = Math.max(now, at);
      if (state.busy) other.noteActive();
      callback();
    }
    if (outcome.error) throw outcome.error;
    return now - began;
  }
  const request = async (costMs, kind) => {
    await share.waitForTurn(kind);
    await share.spend(costMs);
  };
  const repeat = async (count, work) => {
    for (let at = 0; at < count; at++) await work();
  };
  return { shares, share, other, state, timeOf, request, repeat };
}

function noisyRuntime(store, shares) {
  const runtime = createRuntime({ providers: [], store });
  onTestFinished(() => runtime.close());
  sharesOf(runtime, shares);
  return scope(runtime, { tenant: 'noisy', admin: false });
}

test('a tenant that has the server alone never waits, and owes nothing afterwards', async () => {
  const { share, other, timeOf, request, repeat } = scene({ busy: false });
  share.noteActive();
  expect(await timeOf(repeat(50, () => request(32)))).toBe(0);
  other.noteActive();
  expect(share.waitForTurn()).toBeUndefined();
});

test('beside another tenant, long steps get a four-hundredth of the time once the credit is used', async () => {
  const { other, timeOf, request, repeat } = scene({ busy: true });
  expect(await timeOf(repeat(10, () => request(32)))).toBeLessThan(1000);
  await timeOf(repeat(2, () => request(32)));
  expect(await timeOf(repeat(5, () => request(32)))).toBe(5 * 30 * 400);
  expect([other.waitForTurn(), other.spend(1)]).toEqual([undefined, undefined]);
});

test.each([
  [0, 30],
  [6, 128],
  [1000, 240],
])(
  'a long step is charged by the stalls that follow it, within bounds (each %d ms)',
  async (lateMs, chargedMs) => {
    let [now, total] = [0, 0];
    const due = [];
    const clock = { now: () => now, after: (ms, callback) => due.push([ms, callback]) };
    const charge = (costMs) => (total += costMs);
    new LongSteps(clock, charge, () => {}).add(32);
    for (const [ms, callback] of due) {
      now += ms + lateMs;
      callback();
    }
    expect(total).toBe(chargedMs);
  },
);

test('a tenant whose long step stalled the loop rests while the requests that piled up are served', async () => {
  const restAfter = (stallMs) => {
    const { share, state, timeOf } = scene({ busy: true });
    const resting = share.spend(3);
    state.stall(stallMs);
    return timeOf(resting);
  };
  expect(await restAfter(0)).toBeLessThan(10);
  expect(await restAfter(50)).toBeGreaterThan(150);
  expect(await restAfter(1000)).toBeLessThanOrEqual(500);
});

test('short steps get a quarter of the time, and no credit is used for them', async () => {
  const { share, timeOf, request, repeat } = scene({ busy: true });
  expect(await timeOf(repeat(1000, () => request(1)))).toBe(4000 - 8);
  expect(await timeOf(Promise.all(Array.from({ length: 100 }, () => request(0.125))))).toBe(50);
  expect(share.waitForTurn()).toBeUndefined();
});

test.each([true, false])(
  'costly requests that come at once are served one at a time (busy: %s)',
  async (busy) => {
    const { share, timeOf } = scene({ busy });
    const steps = [];
    const requests = [];
    for (const name of ['a', 'b', 'c']) {
      requests.push(
        (async () => {
          await share.waitForTurn();
          for (const step of [1, 2]) {
            steps.push(name + step);
            await share.spend(32);
          }
        })(),
      );
      await nextTurn();
    }
    await timeOf(Promise.all(requests));
    expect(steps).toEqual(['a1', 'a2', 'b1', 'b2', 'c1', 'c2']);
  },
);

test('a large body waits until the one before it is charged, and its stream does not', async () => {
  const { share, timeOf, request, repeat } = scene({ busy: true });
  expect(share.waitForTurn('large')).toBeUndefined();
  await timeOf(share.spend(32));
  const next = share.waitForTurn('large');
  expect(share.waitForTurn()).toBeUndefined();
  expect(await timeOf(next)).toBeGreaterThan(100);
  expect(await timeOf(repeat(5, () => request(32, 'large')))).toBeLessThan(2000);

  const overCredit = share.waitForTurn('large');
  expect(share.waitForTurn()).toBeUndefined();
  expect(await timeOf(overCredit)).toBeGreaterThan(10_000);
});

test('bodies that cannot use up the credit do not wait for each other', async () => {
  const { timeOf, request, repeat } = scene({ busy: true });
  expect(await timeOf(repeat(10, () => request(3, 'large')))).toBeLessThanOrEqual(10 * 3 * 4);
});

test('a cancel passes the requests that wait, and waits five seconds at most', async () => {
  const { share, timeOf, request, repeat } = scene({ busy: true });
  await timeOf(repeat(11, () => request(32)));
  const waiting = request(32).catch(() => {});
  expect(await timeOf(request(0.1, 'urgent'))).toBeLessThan(1);
  await timeOf(repeat(3, () => share.spend(1000)));
  const waitedMs = await timeOf(request(0.1, 'urgent'));
  expect(waitedMs).toBeGreaterThan(4000);
  expect(waitedMs).toBeLessThanOrEqual(5000);
  await timeOf(waiting);
});

test('a request that has waited 30 seconds is told when to come back, and the wait ends when the others leave', async () => {
  const { share, state, timeOf } = scene({ busy: true });
  await timeOf(share.spend(452));
  await expect(timeOf(share.waitForTurn())).rejects.toMatchObject({
    code: 'RATE_LIMITED',
    details: { limit: 'fairShare', retryAfterSeconds: 30 },
  });
  state.busy = false;
  expect(await timeOf(share.waitForTurn())).toBe(5000);
});

test('large bodies of one tenant wait for room, and small ones and those of others do not', async () => {
  const room = new BodyRoom(new LoopShare());
  const read = [];
  const send = (name, tenant, bytes) => {
    const body = room.admit(tenant, bytes, ReadableStream.from([new Uint8Array(Math.min(bytes, 300_000))]));
    void Array.fromAsync(body.chunks).then(() => read.push(name));
    return body;
  };
  const [first] = [send('first', 'a', 20 * MIB), send('second', 'a', 20 * MIB)];
  send('small', 'a', 1000);
  send('other', 'b', 32 * MIB);
  await expect.poll(() => read.toSorted()).toEqual(['first', 'other', 'small']);
  first.leave();
  await expect.poll(() => read.at(-1)).toBe('second');
});

test('a page is read in short steps, is whole, and stops short only when it is large', async () => {
  const { shares, share, timeOf } = scene({ busy: true });
  const plain = createMemoryStore();
  const store = metered(plain, shares);
  const create = (id, metadata) => plain.createConversation('noisy', { id, metadata, createdAt });
  for (let at = 0; at < 1050; at++) await create(`c${at}`, { text: 'x'.repeat(1000) });
  const whole = await plain.listConversations('noisy', { limit: 1000 });
  for (let round = 0; round < 3; round++) {
    const page = store.listConversations('noisy', { limit: 1000 });
    await timeOf(page);
    expect(await page).toEqual(whole);
  }
  expect(share.waitForTurn()).toBeUndefined();

  for (let at = 0; at < 100; at++) await create(`large${at}`, { text: 'x'.repeat(MIB / 8) });
  const large = store.listConversations('noisy', { limit: 1000 });
  await timeOf(large);
  expect((await large).conversations).toHaveLength(100);
  expect((await large).nextCursor).not.toBeNull();
});

test('a caller that goes through many large pages waits between them, and leaves a cancel its credit', async () => {
  const { shares, share, timeOf, repeat } = scene({ busy: true });
  const plain = createMemoryStore();
  const noisy = noisyRuntime(metered(plain, shares), shares);
  const metadata = { text: 'x'.repeat(4 * MIB) };
  await plain.createConversation('noisy', { id: 'large', metadata, createdAt });
  const read = () => noisy.listConversations({ limit: 1 });
  expect(await timeOf(repeat(50, read))).toBeGreaterThan(60_000);
  expect(await timeOf(share.waitForTurn('urgent'))).toBeLessThan(1);
});

test('the lists that a turn, a kill or a webhook needs do not wait for the credit of their tenant', async () => {
  const { shares, share, timeOf } = scene({ busy: true });
  const store = metered(createMemoryStore(), shares);
  const noisy = noisyRuntime(store, shares);
  await timeOf(share.spend(1000));
  expect(await timeOf(store.listExecutions('noisy', { limit: 1 }))).toBeLessThan(1);
  expect(await timeOf(store.listDocuments('noisy', 'webhooks', { limit: 1 }))).toBeLessThan(1);
  expect(await timeOf(noisy.listExecutions())).toBeLessThan(1);
});

test('what a tenant reads from the store is charged to it, however small the request', async () => {
  const { shares, share, other, timeOf, repeat } = scene({ busy: true });
  const store = metered(createMemoryStore(), shares);
  const place = { collection: 'profiles', id: 'large' };
  await timeOf(store.saveDocument('noisy', place, 'x'.repeat(8 * MIB)));
  await timeOf(repeat(10, () => store.getDocument('noisy', place)));
  expect(other.waitForTurn()).toBeUndefined();
  expect(await timeOf(share.waitForTurn())).toBeGreaterThan(4000);
});

test('JSON that is written in parts is the same text, so stored fingerprints hold', async () => {
  const long = fc
    .tuple(fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }), fc.constantFrom('', 'x', '\ud83d'))
    .map(([unit, start]) => start + `${unit}😀`.repeat(50_000));
  const many = fc.constant(
    Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`${at % 7}k${at}`, [at]])),
  );
  const value = fc.oneof(fc.jsonValue(), long, many, fc.constant(undefined));
  const share = new LoopShare().of('tenant');
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.string(), value, { maxKeys: 3 }), value, async (members, item) => {
      const request = { members, list: [item ?? null, 1] };
      const parts = [...jsonParts(request)].map(([text]) => text);
      expect(parts.join('') === JSON.stringify(request)).toBe(true);
      expect(Math.max(...parts.map((part) => part.length))).toBeLessThan(MIB);
      expect(canonicalJson(copyJson(request)) === canonicalJson(JSON.parse(parts.join('')))).toBe(true);
      expect(await paceOf(share).digest(request)).toBe(
        createHash('sha256').update(canonicalJson(request)).digest('base64url'),
      );
    }),
    { seed: 16, numRuns: 20 },
  );
});
