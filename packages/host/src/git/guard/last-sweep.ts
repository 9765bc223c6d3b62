// The program that runs when a server has died while an agent could write to a repository.
import { sweepSaved } from './crash-cover.ts';

for (const message of await sweepSaved(process.argv[2] ?? '')) console.error(`Note: ${message}`);
