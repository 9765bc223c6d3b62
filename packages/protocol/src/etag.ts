/** A record whose `updatedAt` grows with each save, and so names its version. */
export interface Versioned {
  updatedAt: string;
}

export function etagOf({ updatedAt }: Versioned): string {
  return `"${updatedAt}"`;
}
