import type { Action, ActionResponse, Config, ExecutionEvent } from '@harness-runtime/protocol';
import { check } from '../check.ts';
import type { Bench } from './bench.ts';
import type { Task } from './driver.ts';
import { Transcript } from './transcript.ts';
import { Workspace } from './workspace.ts';

export interface TurnOptions {
  /** Everything is allowed unless this has a policy. */
  config?: Config;
  /** A file to send after the text. */
  fileId?: string;
  /** Without it, an action fails the case. */
  respond?(action: Action): ActionResponse | Promise<ActionResponse>;
  /** Holds the first answer back until the harness is gone. */
  respondWhenSuspended?: boolean;
  /** Asked about each event until it says true, which cancels the execution. */
  cancelWhen?(event: ExecutionEvent): boolean | Promise<boolean>;
}

/** One conversation with the provider, through the SDK. */
export class Chat {
  readonly #bench: Bench;
  readonly #conversationId: string;

  static async start(bench: Bench): Promise<Chat> {
    const { id } = await bench.client.createConversation();
    bench.removeLater(id);
    return new Chat(bench, id);
  }

  private constructor(bench: Bench, conversationId: string) {
    this.#bench = bench;
    this.#conversationId = conversationId;
  }

  async workspace(): Promise<Workspace> {
    const { host, provider } = this.#bench;
    check(host, 'a `host` in the options of the suite, to find the workspace', host);
    const entered = await host.enter({
      conversationId: this.#conversationId,
      providerId: provider.manifest.id,
    });
    await entered.close();
    return new Workspace(entered.workspace, this.#bench.defer);
  }

  moveAfterNextTurn(): Promise<void> {
    return this.#bench.moveAfterNextTurn(this.#conversationId);
  }

  /** Runs a turn that has to succeed, with every event in order and every call completed. */
  async succeed(task: Task, options: TurnOptions = {}): Promise<Transcript> {
    const transcript = await this.run(task, options);
    transcript.checkState('succeeded');
    const skipped = transcript.notices('OUTPUT_SKIPPED');
    check(skipped.length === 0, 'no OUTPUT_SKIPPED notice in a clean turn', skipped);
    const leftOpen = transcript.all('tool.completed').filter(({ status }) => status === 'cancelled');
    check(leftOpen.length === 0, 'no tool call left open in a clean turn', leftOpen);
    return transcript;
  }

  async run(task: Task, options: TurnOptions = {}): Promise<Transcript> {
    const { config, fileId, respond, respondWhenSuspended = false, cancelWhen } = options;
    const { client, provider, signal, waitingFor } = this.#bench;
    waitingFor('the execution to start');
    const request = {
      conversationId: this.#conversationId,
      providerId: provider.manifest.id,
      input: fileId
        ? [
            { type: 'text' as const, text: task.input },
            { type: 'file' as const, fileId },
          ]
        : task.input,
      config: { ...task.config, policy: { default: 'allow' as const }, ...config },
    };
    const { id } = await client.startExecution(request, { signal });
    const events: ExecutionEvent[] = [];
    const unanswered: Action[] = [];
    let holding = respondWhenSuspended;
    let cancelled = false;
    for await (const event of client.streamEvents(id, { signal })) {
      events.push(event);
      if (!cancelled && (await cancelWhen?.(event))) {
        cancelled = true;
        await client.cancelExecution(id, {}, { signal });
      }
      if (event.type === 'action.required') unanswered.push(event.data);
      if (event.type === 'run.suspended') holding = false;
      for (const action of cancelled || holding ? [] : unanswered.splice(0)) {
        check(respond, 'no action in this turn', action);
        await client.respondToAction(id, action.id, await respond(action), { signal });
      }
      waitingFor(`the execution to go on after ${event.type}`);
    }
    waitingFor('the case to end');
    return new Transcript(await client.getExecution(id, { signal }), events);
  }
}
