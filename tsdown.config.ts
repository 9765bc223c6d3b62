import { defineConfig } from 'tsdown';

// The workspace packages and their libraries all land in dist. The one native add-on, for `terminal`, is never
// imported: it is an optional dependency of the root package, which a process of its own loads by path.
export default defineConfig({
  entry: {
    main: 'packages/cli/src/main.ts',
    // A thread or a process starts from a file of its own.
    'schema-thread': 'packages/formats/src/output-schema/schema-thread.ts',
    'front-matter-thread': 'packages/formats/src/skills/front-matter/front-matter-thread.ts',
    'limits-thread': 'packages/host/src/limits/limits-thread.ts',
    'setup-results-thread': 'packages/host/src/setup-results/setup-results-thread.ts',
    'launcher-process': 'packages/host/src/launcher/launcher-process.ts',
    'parsing-thread': 'packages/deployment/src/gateway/parsing/parsing-thread.ts',
    'last-sweep': 'packages/host/src/git/guard/last-sweep.ts',
  },
  platform: 'node',
  target: 'node22.18',
  fixedExtension: false,
  dts: false,
  deps: { onlyBundle: false },
});
