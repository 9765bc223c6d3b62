// Code that picks settings by name uses one of these, so that a new key does not compile until it is handled there.

/** An object literal of this type names every key, also the optional ones. */
export type EveryKey<Of> = { [Name in keyof Required<Of>]: Of[Name] | undefined };

/** For the rest of a destructuring, as in `rest satisfies NoKeys`. Check each alone: in a list, an empty one hides the others. */
export type NoKeys = Record<string, never>;
