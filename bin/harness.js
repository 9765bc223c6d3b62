#!/usr/bin/env node
// Old syntax on purpose: this file has to load on the versions of Node that it turns away.
const [major, minor] = process.versions.node.split('.').map(Number);

if (major > 22 || (major === 22 && minor >= 18)) {
  import('../dist/main.js').catch((error) => {
    console.error(`error: harness could not load: ${error.message}`);
    console.error('Install it again or, in a checkout, run `pnpm build`.');
    process.exitCode = 1;
  });
} else {
  console.error(`error: harness needs Node 22.18 or later, and this is Node ${process.versions.node}.`);
  console.error(
    'Install a newer Node, or borrow one for a single command: npx -y -p node@24 -c "harness --help"',
  );
  process.exitCode = 1;
}
