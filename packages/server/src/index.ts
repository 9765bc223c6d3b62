export { type AppOptions, createApp } from './app.ts';
export {
  type Admission,
  type Authenticate,
  loopbackOnly,
  requireKey,
} from './authenticate.ts';
export type { Dialect } from './dialect.ts';
export type { Call, RouteHandler } from './handlers.ts';
export { type Listener, type ListenOptions, listen } from './listen.ts';
