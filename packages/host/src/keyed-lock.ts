/** Runs `work` once all earlier work under the same key has settled, and before any later. */
type InTurn = <Result>(key: string, work: () => Promise<Result>) => Promise<Result>;

export function createKeyedLock(): InTurn {
  const lastWork = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = (lastWork.get(key) ?? Promise.resolve()).then(work);
    const settled = Promise.allSettled([result]).then(() => {
      if (lastWork.get(key) === settled) lastWork.delete(key);
    });
    lastWork.set(key, settled);
    return result;
  };
}
