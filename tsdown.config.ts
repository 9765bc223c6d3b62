import { defineConfig } from 'tsdown';

// The root package has no dependencies, so the workspace packages and their libraries all land in dist.
export default defineConfig({
  entry: 'packages/cli/src/main.ts',
  platform: 'node',
  target: 'node22.18',
  fixedExtension: false,
  dts: false,
  deps: { onlyBundle: false },
});
