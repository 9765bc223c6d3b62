import {
  type Action,
  type ActionResponse,
  type ApprovalAction,
  applyEvent,
  type CreateConversationRequest,
  type Execution,
  type ExecutionEvent,
  type InputAction,
  ProtocolError,
  ROUTES,
  type RuntimeApi,
  type StartExecutionRequest,
  type SteerExecutionRequest,
  validateRequest,
} from '@harness-runtime/protocol';
import { deliver } from './deliver.ts';
import { answerCall } from './tool-calls.ts';
import { describeTools, type ToolSchemas, type Tools, withTools } from './tools.ts';

type Awaitable<Value> = Value | Promise<Value>;

/** `signal` aborts when the action no longer needs an answer: it was withdrawn, or answered elsewhere. */
type ActionCallback<Kind extends Action, Answer, Context> = (
  action: Kind,
  context: Context & { signal: AbortSignal },
) => Awaitable<Answer>;

export interface ApprovalDecision extends Pick<ActionResponse, 'reason' | 'remember' | 'input'> {
  approved: boolean;
}

export interface ActionCallbacks<Context = unknown> {
  /** Without it, every call that the policy asks about is denied. Several may be open at once. */
  onApproval?: ActionCallback<ApprovalAction, boolean | ApprovalDecision, Context> | undefined;
  /** Gives the `value` of the response. Without it, or on `undefined`, the questions are declined. */
  onInput?: ActionCallback<InputAction, ActionResponse['value'], Context> | undefined;
}

/** A callback that throws cancels the execution, and `run` rejects with what it threw. */
export interface RunOptions<Schemas extends ToolSchemas = ToolSchemas>
  extends Omit<StartExecutionRequest, 'conversationId'>,
    Pick<CreateConversationRequest, 'workspace' | 'environmentId' | 'title'>,
    ActionCallbacks {
  /** Without it, a conversation is made, with the `workspace`, `environmentId` and `title` that are given. */
  conversationId?: string | undefined;
  /** The application's functions by name, which are added to `config.tools`. A handler that throws fails only its call. */
  tools?: Tools<Schemas> | undefined;
  /** Awaited before the next event is read. */
  onEvent?: ((event: ExecutionEvent) => unknown) | undefined;
  /** Cancels the execution. `run` then resolves, once the work has stopped. */
  signal?: AbortSignal | undefined;
}

/** Resolves with the execution once it has ended. */
export interface Run extends Promise<Execution> {
  /** Adds input to the execution. It rejects with INVALID_STATE once that has ended. */
  steer(input: SteerExecutionRequest['input']): Promise<Execution>;
}

export function run(api: RuntimeApi, options: RunOptions): Run {
  const starting = start(api, options);
  const ended = starting.then((started) => follow(api, started, options));
  const steer: Run['steer'] = async (input) => {
    // A caller who catches a refused start here never comes to await the run, which must not end the process.
    const { id } = await starting.catch(() => ended);
    return api.steerExecution(id, { input });
  };
  return Object.assign(ended, { steer });
}

async function follow(api: RuntimeApi, started: Execution, options: RunOptions): Promise<Execution> {
  const { onEvent, tools = {}, signal } = options;
  const { id } = started;

  const broken = new AbortController();
  const fail = (error: unknown): void => broken.abort(error);
  const cancel = (): void => void api.cancelExecution(id).catch(fail);
  const asking = new Map<string, AbortController>();
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);

  // A repeated idempotencyKey replays the log, with actions that were resolved long ago.
  const isOpen = ({ sequence, data }: ExecutionEvent<'action.required'>): boolean =>
    sequence > started.lastSequence || started.pendingActions.some((pending) => pending.id === data.id);

  let callbackFailed = false;
  const failCallback = (error: unknown): void => {
    callbackFailed = true;
    fail(error);
  };

  async function answer(action: Action): Promise<void> {
    const needed = new AbortController();
    asking.set(action.id, needed);
    try {
      if (action.kind === 'tool') return await answerCall(api, tools, action, needed.signal);
      const response = await decide(action, options, needed.signal);
      if (!needed.signal.aborted) await deliver(api, action, response, needed.signal);
    } catch (error) {
      if (!needed.signal.aborted) failCallback(error);
    }
  }

  try {
    // Folded here and not fetched at the end, when its conversation may have been deleted.
    let execution: Execution | undefined;
    for await (const event of api.streamEvents(id, { signal: broken.signal })) {
      execution = applyEvent(execution, event);
      await (async () => onEvent?.(event))().catch(failCallback);
      broken.signal.throwIfAborted();
      if (event.type === 'action.required' && isOpen(event)) void answer(event.data);
      if (event.type === 'action.responded' || event.type === 'action.withdrawn') {
        asking.get(event.data.actionId)?.abort();
        asking.delete(event.data.actionId);
      }
    }
    return execution ?? started;
  } catch (error) {
    if (callbackFailed)
      await api.cancelExecution(id, { reason: 'A callback of the application failed.' }).catch(() => {});
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
    for (const needed of asking.values()) needed.abort();
  }
}

async function start(api: RuntimeApi, options: RunOptions): Promise<Execution> {
  const { onEvent: _onEvent, onApproval: _onApproval, onInput: _onInput, tools, signal, ...rest } = options;
  const { workspace, environmentId, title, ...given } = rest;
  const ofConversation = { workspace, environmentId, title };
  signal?.throwIfAborted();
  const request = withTools(given, describeTools(tools ?? {}));
  if (request.conversationId !== undefined) {
    const [name] = Object.entries(ofConversation).find(([, value]) => value !== undefined) ?? [];
    if (!name) return api.startExecution({ ...request, conversationId: request.conversationId });
    throw new ProtocolError(
      'VALIDATION_ERROR',
      `${name} is for a new conversation. Leave out conversationId, or give ${name} to createConversation.`,
    );
  }
  validateRequest(ROUTES.startExecution.body, { ...request, conversationId: 'new' });
  const { idempotencyKey } = request;
  const { id: conversationId } = await api.createConversation({ ...ofConversation, idempotencyKey });
  return api.startExecution({ ...request, conversationId }).catch(async (error) => {
    // A refusal leaves no empty conversation behind. With a key, the conversation may be in use by an earlier call.
    if (error instanceof ProtocolError && !idempotencyKey)
      await api.deleteConversation(conversationId).catch(() => {});
    throw error;
  });
}

async function decide(
  action: ApprovalAction | InputAction,
  { onApproval, onInput }: RunOptions,
  signal: AbortSignal,
): Promise<ActionResponse> {
  if (action.kind === 'input') {
    const value = await onInput?.(action, { signal });
    return value === undefined ? { approved: false } : { value };
  }
  if (!onApproval) return { approved: false, reason: 'The application has no way to ask for approval.' };
  const decision = await onApproval(action, { signal });
  return typeof decision === 'object' ? decision : { approved: decision === true };
}
