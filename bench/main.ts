import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { againstPeer, burst, idleStreams, latency } from './against-peer.ts';
import { cluster } from './cluster/index.ts';
import { firstText } from './first-text.ts';
import { scale } from './scale.ts';
import { search } from './search.ts';
import { setupCache } from './setup-cache.ts';
import { snapshots } from './snapshots.ts';
import { translation } from './translation.ts';
import { noisyTenant, worstRequests } from './worst-requests/index.ts';

const AGAINST_PEER = { burst, latency, idle: idleStreams };
const BY_DEFAULT = [
  ...Object.keys(AGAINST_PEER),
  'first-text',
  'scale',
  'search',
  'snapshots',
  'setup-cache',
  'translation',
  'cluster',
];
const PARTS = [...BY_DEFAULT, 'worst-requests', 'noisy-tenant'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' } },
});
const rounds = Number(values.rounds);
const parts = positionals.length > 0 ? positionals : BY_DEFAULT;
if (!parts.every((part) => PARTS.includes(part)) || !Number.isInteger(rounds) || rounds < 1) {
  console.error(`Usage: pnpm bench [${PARTS.join('] [')}] [--rounds 5]`);
  process.exit(2);
}
if (process.platform !== 'linux' || process.arch !== 'x64') {
  console.error(
    "The benchmark needs Linux on x64: it reads /proc, and runs the peer's binary for that platform.",
  );
  process.exit(2);
}

// Each server and directory registers its own clean-up.
process.setMaxListeners(0);
process.on('SIGINT', () => process.exit(130));
process.on('SIGTERM', () => process.exit(143));
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]}, Node ${process.version}, ${rounds} rounds`,
);

const scenarios = Object.entries(AGAINST_PEER).flatMap(([name, scenario]) =>
  parts.includes(name) ? scenario : [],
);
if (scenarios.length > 0) await againstPeer(scenarios, rounds);
if (parts.includes('first-text')) await firstText(3 * rounds);
if (parts.includes('scale')) await scale();
if (parts.includes('search')) await search();
if (parts.includes('snapshots')) await snapshots(3 * rounds);
if (parts.includes('setup-cache')) await setupCache(rounds);
if (parts.includes('translation')) await translation();
if (parts.includes('cluster')) await cluster();
if (parts.includes('worst-requests')) await worstRequests(rounds);
if (parts.includes('noisy-tenant')) await noisyTenant(rounds);
