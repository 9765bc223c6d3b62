export { createHarnessDirectory } from './directory.ts';
export { harnessRoutes } from './handlers.ts';
export { idOfProvider } from './harness-record.ts';
export { HARNESS_ROUTES } from './routes.ts';
