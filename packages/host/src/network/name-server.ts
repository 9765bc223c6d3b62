import type { RemoteInfo, Socket } from 'node:dgram';
import { isIP } from 'node:net';

const MAX_PENDING = 64;
/** More would not fit the 512 bytes that a reply may have. */
const MAX_ANSWERS = 4;
const NO_SUCH_NAME = 3;
const FAMILIES: Record<string, number> = { A: 4, AAAA: 6 };

/**
 * Answers questions for addresses. Connections go through the proxy, by name, but some programs first check for
 * themselves that a name is public, as the web tools of Gemini CLI and Kimi do.
 */
export function serveNames(socket: Socket, addressesOf: (name: string) => Promise<string[]>): void {
  let pending = 0;

  async function answer(message: Buffer, from: RemoteInfo): Promise<void> {
    const { default: packet } = await import('dns-packet');
    const { id, type: kind, questions: [question] = [] } = packet.decode(message);
    if (kind !== 'query' || !question) return;
    const { name, type } = question;
    // A resolver may read other bytes as the end of the name, and so ask for one that was not judged.
    const addresses = /^[\w.-]+$/.test(name) ? await addressesOf(name.toLowerCase()) : [];
    const answers = addresses
      .filter((address) => isIP(address) === FAMILIES[type])
      .slice(0, MAX_ANSWERS)
      .map((data) => ({ type: type as 'A' | 'AAAA', name, data }));
    const flags =
      packet.RECURSION_DESIRED | packet.RECURSION_AVAILABLE | (addresses.length > 0 ? 0 : NO_SUCH_NAME);
    socket.send(
      packet.encode({ id, type: 'response', flags, questions: [question], answers }),
      from.port,
      from.address,
    );
  }

  socket.on('error', () => {});
  socket.on('message', (message, from) => {
    if (pending >= MAX_PENDING || message.length > 512) return;
    pending++;
    void answer(message, from)
      .catch(() => {})
      .finally(() => pending--);
  });
}
