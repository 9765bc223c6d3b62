import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CHECKOUT = join(import.meta.dirname, '../../..');
/** Inside the checkout, where the command finds its one native add-on. */
const BUILDS = join(CHECKOUT, 'node_modules/.cache');

/** Tests run the command as users install it. It also starts in a third of the time that its source takes. */
export default function buildCommand(project) {
  mkdirSync(BUILDS, { recursive: true });
  const folder = mkdtempSync(join(BUILDS, 'command-'));
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  const build = () =>
    void execFileSync(process.execPath, ['scripts/build.ts', join(folder, 'dist')], {
      cwd: CHECKOUT,
      env: { ...process.env, NODE_ENV: 'production' },
      stdio: 'inherit',
    });
  build();
  project.onTestsRerun(build);
  project.provide('commandFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
