import type { Provider } from '@harness-runtime/core';
import { PROTOCOL_VERSION } from '@harness-runtime/protocol';

const shout: Provider = {
  manifest: {
    id: 'shout',
    name: 'Shout',
    version: '1.0.0',
    protocolVersion: PROTOCOL_VERSION,
    topologies: ['embedded'],
    // It has no tools, so no call can escape a policy.
    capabilities: { 'policy.enforce': 'native' },
  },
  open: () => ({
    async run(turn) {
      const text = turn.prompt.toUpperCase();
      await turn.emit({ type: 'output.text.delta', data: { messageId: 'reply', text } });
    },
  }),
};

export default shout;
