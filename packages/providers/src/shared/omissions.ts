import type { SessionContext, SessionHost, Turn } from '@harness-runtime/core';
import { clip, override } from '@harness-runtime/util/internal';
import type { Project } from './workspace-files.ts';

const MAX_NAMED = 20;
const MAX_LENGTH = 400;

export interface Omissions {
  /** Its host is a project that takes note of what the readers of its files leave out. */
  context: SessionContext;
  /** Gives one notice for all that has been left out, and that this session has not yet told of. */
  report(turn: Pick<Turn, 'emit'>): Promise<void>;
}

export function withOmissions(context: SessionContext): Omissions {
  const omitted = new Set<string>();
  let told = 0;
  const host = override<SessionHost & Project>(context.host, { onOmitted: (what) => void omitted.add(what) });
  return {
    context: { ...context, host },
    async report(turn) {
      const fresh = [...omitted].slice(told);
      if (fresh.length === 0) return;
      told = omitted.size;
      const lines = fresh.slice(0, MAX_NAMED).map((what) => `- ${clip(what, MAX_LENGTH)}`);
      if (fresh.length > MAX_NAMED) lines.push(`- and ${fresh.length - MAX_NAMED} more`);
      const message = `The agent lacks these parts of the project:\n${lines.join('\n')}`;
      await turn.emit({ type: 'notice', data: { code: 'CONTEXT_SKIPPED', message } });
    },
  };
}

/** For a look at files that the harness loads by itself, so that nothing is lost where the reader stops. */
export function withoutOmissions(project: Project): Project {
  return override(project, { onOmitted: undefined });
}
