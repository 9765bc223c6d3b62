const NANO_PER_USD = 1e9;

/** The ledger keeps money as whole billionths of a dollar, so that sums are exact. */
export function toNanoUsd(usd: number): bigint {
  const whole = Math.trunc(usd);
  return BigInt(whole) * BigInt(NANO_PER_USD) + BigInt(Math.round((usd - whole) * NANO_PER_USD));
}

export function toUsd(nanoUsd: bigint): number {
  return Number(nanoUsd) / NANO_PER_USD;
}
