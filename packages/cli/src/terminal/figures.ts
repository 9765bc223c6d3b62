export function seconds(ms: number | undefined): string | undefined {
  return ms === undefined ? undefined : `${(ms / 1000).toFixed(1)} s`;
}

export function dollars(amount: number | undefined): string | undefined {
  return amount === undefined ? undefined : `$${amount.toFixed(4)}`;
}
