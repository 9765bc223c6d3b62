import { PROTOCOL_VERSION } from '@harness-runtime/protocol';
import { z } from 'zod';
import { runTurn } from './turn.js';

const OptionsSchema = z.strictObject({ shell: z.string().default('sh') });

/** @returns {import('@harness-runtime/core').Provider} */
export default function tiny(options) {
  const { shell } = OptionsSchema.parse(options);
  return {
    manifest: {
      id: 'tiny',
      name: 'Tiny',
      version: '1.0.0',
      protocolVersion: PROTOCOL_VERSION,
      topologies: ['subprocess'],
      capabilities: {
        'action.approval': 'native',
        'policy.enforce': 'native',
        'execution.cancel': 'native',
        'conversation.continuity': 'native',
      },
    },
    settings: {
      model: { default: 'gpt-5.5' },
      modelApis: ['openai-chat'],
      options: z.strictObject({ temperature: z.number().min(0).max(2).optional() }),
    },
    probe: async () => ({
      // The runtime counts it as authenticated once the gateway has an endpoint for it.
      readiness: { installed: true, authenticated: false, authHint: 'Give it an openai-chat endpoint.' },
    }),
    async open({ host, config, endpoint, resumeToken }) {
      // The token is no path, because the home may have moved since it was saved.
      const history = resumeToken ?? `${crypto.randomUUID()}.json`;
      const task = { shell, history, endpoint, model: config.model, ...config.options };
      return {
        resumed: (await host.readFile(`${host.home}/${history}`, 1)) !== undefined,
        async run(turn) {
          await turn.saveResumeToken(history);
          await runTurn(host, turn, task);
        },
      };
    },
  };
}
