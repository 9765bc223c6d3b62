import { HttpAgent } from '@ag-ui/client';
import { expect, onTestFinished, vi } from 'vitest';
import { agUiResponse } from '../src/ag-ui/index.ts';
import { serve } from './adapter-support.ts';

const handle = async (api, request, options) => agUiResponse(api, await request.json(), options);
export const user = (content, id = content) => ({ id, role: 'user', content });

/** HttpAgent verifies the order of each run's events, and warns of any field that it does not know. */
export async function setUp(play, options = {}) {
  const served = await serve(handle, play, options);
  const warn = vi.spyOn(console, 'warn');
  onTestFinished(() => {
    expect(warn.mock.calls).toEqual([]);
    warn.mockRestore();
  });
  const agent = new HttpAgent({ url: served.url, initialMessages: [user('go')] });
  async function run(parameters = {}) {
    const events = [];
    await agent.runAgent(parameters, {
      onEvent: ({ event }) => void events.push(event),
    });
    return events;
  }
  const resume = (...payloads) =>
    run({
      resume: agent.pendingInterrupts.map(({ id }, at) => ({
        interruptId: id,
        status: payloads[at] ? 'resolved' : 'cancelled',
        payload: payloads[at],
      })),
    });
  return { ...served, agent, run, resume };
}

export const lineOf = ({ role, content, toolCalls, metadata, activityType, subagentRunId }) =>
  [
    subagentRunId && '>',
    activityType ?? role,
    metadata?.harness?.status,
    toolCalls?.[0].function.arguments ??
      (activityType ? (content.steps?.[0].status ?? content.name ?? content.code) : content),
  ]
    .filter(Boolean)
    .join(' ');
