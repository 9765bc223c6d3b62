import type { Files } from '@harness-runtime/core/internal';

/** Lets a runtime serve the features that need files, and keeps none. */
export const NO_BYTES: Files = {
  limits: {},
  createWorkspace: async () => undefined,
  forkWorkspace: async () => {},
  rewind: (conversationId, work, tenant) =>
    work(async ({ number, changesTurns, endHarness }) => {
      await endHarness();
      const place = { tenant, conversationId, collection: 'rewound-files', id: conversationId };
      return changesTurns ? { ...place, change: () => number } : undefined;
    }),
  acceptInput: async (_tenant, _execution, input) => input,
  beginExecution: async () => ({ attachments: [], baseline: Promise.resolve() }),
  endExecution: async () => ({ artifacts: [] }),
  removeConversation: async () => {},
};
