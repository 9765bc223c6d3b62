import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  logLevel: 'warn',
  build: {
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    // React's libraries mark modules "use client", which means nothing without a server renderer.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
