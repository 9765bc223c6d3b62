import { ProtocolError } from '@harness-runtime/protocol';
import { type Clock, REAL_CLOCK } from './clock.ts';
import { MAX_SHORT_STEP_MS } from './cost.ts';
import { LongSteps } from './long-steps.ts';

/** A tenant counts as active for this long after a request, or after a stream sent it something. */
const ACTIVE_MS = 5000;
/** While another tenant is active, all of a tenant's work gets this part of the event loop's time. */
const SHARE = 1 / 4;
/** How much it may do in one go then, and how much when it is alone and only has to let the loop turn. */
const RUN_MS = { contended: MAX_SHORT_STEP_MS, alone: 10 };
const MAX_REST_MS = 100;
/** After a stall, others' requests have piled up. The tenant that caused it rests while they are served. */
const MAX_REST_AFTER_STALL_MS = 500;
/** Long steps that may yet be charged more than this hold back the next large body. */
const MAX_UNCHARGED_MS = 80;
/** Whoever meets a long step waits for all of it, so long steps get a part that a 99th percentile does not see. */
const LONG_STEP_SHARE = 1 / 400;
/**
 * What a tenant may owe for long steps before this kind of work waits: a request with a large body, any other new request,
 * the next page of work that is under way, and a request that stops or answers an agent. A large body stops first, which
 * leaves credit for what follows from it, such as its stream.
 */
const CREDIT_MS = { large: 150, ordinary: 300, underWay: 450, urgent: 600 };
/** With no more owed than this, an urgent request waits five seconds at most. */
const MAX_DEBT_MS = CREDIT_MS.urgent + 5000 * LONG_STEP_SHARE;
/** Half of what the SDK waits for a reply. */
const PATIENCE_MS = 30_000;
const RESUMED_PER_TURN = 64;

/** Each method that may have to wait gives a promise only if it does. */
export interface TenantShare {
  readonly tenant: string;
  /** Says that the tenant is being served, which holds the others to their shares. */
  noteActive(): void;
  isContended(): boolean;
  /** Ask before a request is served. Rejects with RATE_LIMITED if its turn does not come in time. */
  waitForTurn(kind?: keyof typeof CREDIT_MS, patienceMs?: number): Promise<void> | undefined;
  /** Call it after a step of work, with what `costOf` makes of that, and wait before the next. */
  spend(costMs: number): Promise<void> | undefined;
  /** The same for work that gathers something large. It goes on first, so that a tenant gathers one at a time. */
  spendGathering(costMs: number): Promise<void> | undefined;
}

interface Waiter {
  creditMs: number;
  resume(): void;
}

interface Account {
  /** When its work so far, and its long steps so far, will have been within their shares. */
  restedAt: number;
  paidAt: number;
  longSteps: LongSteps;
  line: Waiter[];
  isWaking: boolean;
  callOffAlarm?: (() => void) | undefined;
}

/** Shares the event loop among tenants. */
export class LoopShare {
  readonly #clock: Clock;
  readonly #accounts = new Map<string, Account>();
  #latest = { tenant: '', at: Number.NEGATIVE_INFINITY };
  /** When a tenant other than the latest was last active. */
  #otherAt = Number.NEGATIVE_INFINITY;
  #sweptAt = 0;

  constructor(clock = REAL_CLOCK) {
    this.#clock = clock;
  }

  of(tenant: string): TenantShare {
    return {
      tenant,
      noteActive: () => {
        if (this.#latest.tenant !== tenant) this.#otherAt = this.#latest.at;
        this.#latest = { tenant, at: this.#clock.now() };
      },
      isContended: () => this.#isContended(tenant),
      waitForTurn: (kind = 'ordinary', patienceMs = PATIENCE_MS) =>
        this.#waitForTurn(tenant, CREDIT_MS[kind], patienceMs),
      spend: (costMs) => this.#spend(tenant, costMs, costMs > MAX_SHORT_STEP_MS),
      spendGathering: (costMs) => this.#spend(tenant, costMs, true),
    };
  }

  #isContended(tenant: string): boolean {
    return this.#clock.now() - (this.#latest.tenant === tenant ? this.#otherAt : this.#latest.at) < ACTIVE_MS;
  }

  #spend(tenant: string, costMs: number, goesFirst: boolean): Promise<void> | undefined {
    const now = this.#clock.now();
    const account = this.#accountOf(tenant, now);
    account.restedAt = restedAfter(account, costMs, now, MAX_REST_MS);
    if (costMs > MAX_SHORT_STEP_MS && this.#isContended(tenant)) account.longSteps.add(costMs);
    const creditMs = Number.POSITIVE_INFINITY;
    if (this.#waitMs(tenant, account, creditMs) <= 0) return undefined;
    return new Promise((resume) => {
      account.line[goesFirst ? 'unshift' : 'push']({ creditMs, resume });
      this.#wakeSoon(tenant, account);
    });
  }

  #waitForTurn(tenant: string, creditMs: number, patienceMs: number): Promise<void> | undefined {
    const account = this.#accounts.get(tenant);
    if (!account) return undefined;
    const isBehindAnother = account.line.some((waiter) => waiter.creditMs >= creditMs);
    if (!isBehindAnother && this.#waitMs(tenant, account, creditMs) <= 0) return undefined;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        account.line = account.line.filter((other) => other !== waiter);
        reject(tookTooMuch(this.#waitMs(tenant, account, creditMs)));
      };
      const callOff = Number.isFinite(patienceMs) ? this.#clock.after(patienceMs, giveUp) : undefined;
      const waiter: Waiter = {
        creditMs,
        resume() {
          callOff?.();
          resolve();
        },
      };
      account.line.push(waiter);
      this.#wakeSoon(tenant, account);
    });
  }

  #waitMs(tenant: string, account: Account, creditMs: number): number {
    const now = this.#clock.now();
    const readyAt = this.#isContended(tenant)
      ? Math.max(account.restedAt - RUN_MS.contended / SHARE, inCreditAt(account, creditMs))
      : account.restedAt - RUN_MS.alone / SHARE;
    return readyAt - now;
  }

  #wakeSoon(tenant: string, account: Account): void {
    account.callOffAlarm?.();
    if (account.isWaking || account.line.length === 0) return;
    const creditMs = account.line.reduce((most, waiter) => Math.max(most, waiter.creditMs), 0);
    const waitMs = this.#isContended(tenant) ? this.#waitMs(tenant, account, creditMs) : 0;
    if (waitMs > 0) {
      // No longer than a second, since the others may leave.
      account.callOffAlarm = this.#clock.after(Math.min(waitMs, 1000), () => this.#wakeSoon(tenant, account));
    } else this.#wake(tenant, account);
  }

  /** Each waiter is resumed by a callback of its own, so what it spends is known before the next one goes. */
  #wake(tenant: string, account: Account): void {
    account.isWaking = true;
    const count = Math.min(account.line.length, RESUMED_PER_TURN);
    for (let at = 0; at < count; at++) {
      this.#clock.after(0, () => {
        if (at === 0 && !this.#isContended(tenant)) account.restedAt = 0;
        const next = account.line.findIndex(({ creditMs }) => this.#waitMs(tenant, account, creditMs) <= 0);
        if (next >= 0) account.line.splice(next, 1)[0]?.resume();
      });
    }
    this.#clock.after(0, () => {
      account.isWaking = false;
      this.#wakeSoon(tenant, account);
    });
  }

  #accountOf(tenant: string, now: number): Account {
    if (now - this.#sweptAt > ACTIVE_MS) {
      this.#sweptAt = now;
      for (const [each, { restedAt, paidAt, line }] of this.#accounts)
        if (Math.max(restedAt, paidAt) < now && line.length === 0) this.#accounts.delete(each);
    }
    return this.#accounts.get(tenant) ?? this.#openAccount(tenant);
  }

  #openAccount(tenant: string): Account {
    const charge = (costMs: number): void => {
      const now = this.#clock.now();
      const paidAt = Math.max(account.paidAt, now) + costMs / LONG_STEP_SHARE;
      account.paidAt = Math.min(paidAt, now + MAX_DEBT_MS / LONG_STEP_SHARE);
    };
    const longSteps = new LongSteps(this.#clock, charge, (stalledMs) => {
      account.restedAt = restedAfter(account, stalledMs, this.#clock.now(), MAX_REST_AFTER_STALL_MS);
    });
    const account: Account = { restedAt: 0, paidAt: 0, longSteps, line: [], isWaking: false };
    this.#accounts.set(tenant, account);
    return account;
  }
}

/** It never shortens a rest. */
function restedAfter({ restedAt }: Account, costMs: number, now: number, atMostMs: number): number {
  return Math.max(restedAt, Math.min(Math.max(restedAt, now) + costMs / SHARE, now + atMostMs));
}

/** Large bodies that come together would all pass on the same credit, so one waits until those before it are charged. */
function inCreditAt({ paidAt, longSteps }: Account, creditMs: number): number {
  const byDebt = paidAt - creditMs / LONG_STEP_SHARE;
  if (creditMs > CREDIT_MS.large) return byDebt;
  const { atMostMs, knownAt } = longSteps.outstanding();
  return atMostMs > MAX_UNCHARGED_MS ? Math.max(byDebt, knownAt) : byDebt;
}

function tookTooMuch(waitMs: number): ProtocolError {
  const retryAfterSeconds = Math.max(1, Math.ceil(waitMs / 1000));
  return new ProtocolError(
    'RATE_LIMITED',
    `This tenant's large requests have used its share of a server that others are using too (fairShare). Try again in ${retryAfterSeconds} s, or send large content as files.`,
    { details: { limit: 'fairShare', retryAfterSeconds } },
  );
}
