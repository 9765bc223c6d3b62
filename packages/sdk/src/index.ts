export {
  type Action,
  type ApprovalAction,
  type Artifact,
  applyEvent,
  type Config,
  type Conversation,
  type Execution,
  type ExecutionEvent,
  foldEvents,
  type InputAction,
  isTerminalState,
  type Policy,
  ProtocolError,
} from '@harness-runtime/protocol';
export { type Client, createClient, type RequestOptions } from './client.ts';
export { ClientError } from './client-error.ts';
export type { RunOptions } from './run.ts';
export type { ClientOptions } from './transport.ts';
