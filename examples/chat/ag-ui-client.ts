import type { HttpAgent, Interrupt } from '@ag-ui/client';

/** `agent` is `new HttpAgent({ url: '/api/agent' })`. `ask` gives `{ approved }`, or the answers by question id. */
export async function send(
  agent: HttpAgent,
  content: string,
  ask: (interrupt: Interrupt) => unknown,
): Promise<void> {
  agent.addMessage({ id: crypto.randomUUID(), role: 'user', content });
  await agent.runAgent();
  while (agent.pendingInterrupts.length > 0) {
    const resume = [];
    for (const interrupt of agent.pendingInterrupts)
      resume.push({ interruptId: interrupt.id, status: 'resolved' as const, payload: await ask(interrupt) });
    await agent.runAgent({ resume });
  }
}
