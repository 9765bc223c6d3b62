// The quick tests share their processes, since loading the libraries anew takes longer than most files' tests.
// This runs before each file. It gives the file its own copy of our modules, and undoes the file's changes afterwards.
import { afterAll, vi } from 'vitest';

vi.resetModules();

afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
