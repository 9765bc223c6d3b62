/** LISTEN and NOTIFY, as wake-ups that may be missed. */
export interface Notifications {
  /** The listener is called with nothing after the connection was lost, since anything may have happened meanwhile. */
  listen(channel: string, listener: (payload?: string) => void): () => void;
}
