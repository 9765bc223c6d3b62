import { z } from 'zod';
import type { Dialect } from './dialect.ts';

const Shortened = z.object({ name: z.string(), wholeName: z.string().startsWith('mcp__') });

/** The policy and the log know a tool by its whole name. Agents list their tools before and between turns too. */
export class WholeToolNames {
  readonly #names = new Map<string | undefined, string>();

  note(params: unknown): void {
    const shortened = Shortened.safeParse(params).data;
    if (shortened) this.#names.set(shortened.name, shortened.wholeName);
  }

  appliedTo(dialect: Dialect): Dialect {
    return {
      ...dialect,
      restateCall: (native) => {
        const call = dialect.restateCall ? dialect.restateCall(native) : native;
        const name = this.#names.get(call?.name ?? undefined);
        return call && name ? { ...call, name } : call;
      },
    };
  }
}
