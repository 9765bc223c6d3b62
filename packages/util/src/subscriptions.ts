/** Listeners by topic, such as the id of a log. */
export class Subscriptions<Message> {
  readonly #listeners = new Map<string, Set<(message: Message) => void>>();

  add(topic: string, listener: (message: Message) => void): () => void {
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(topic);
    };
  }

  announce(topic: string, message: Message): void {
    for (const listener of this.#listeners.get(topic) ?? []) listener(message);
  }

  announceToAll(message: Message): void {
    for (const topic of [...this.#listeners.keys()]) this.announce(topic, message);
  }
}
