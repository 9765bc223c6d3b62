import type { Services } from './services.ts';

/** For a conversation that the store no longer has. */
export async function removeBytes({ sessions, files, host }: Services, id: string): Promise<void> {
  await sessions.close(id);
  await files?.removeConversation(id);
  await host.removeConversation(id);
}
