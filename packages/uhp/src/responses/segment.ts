import { inputText } from '@harness-runtime/formats/internal';
import type { Execution, ExecutionEvent, JsonObject, Usage } from '@harness-runtime/protocol';
import { fileReferenceOf, responseIdOf, sessionIdOf } from '../ids.ts';
import type { StreamEvent, StreamEventDraft } from './event-schemas.ts';
import { IN_PROGRESS, type Outcome, outcomeOf, secondsOf, usageBetween } from './outcome.ts';
import { OutputBuilder } from './output-builder.ts';
import { type Asked, questionOf } from './questions.ts';
import { ownMetadataOf, type RequestRecord, recordIn } from './request-record.ts';
import type { UhpResponse } from './response-schemas.ts';

const MAX_NOTICES = 20;
const MORE_NOTICES = {
  code: 'OUTPUT_SKIPPED',
  message: "Further notices are only in the execution's events.",
};
/** These tell of the ordinary course of a turn. */
const QUIET_NOTICES = new Set(['FILES_ATTACHED', 'CONTEXT_RESTATED']);

/** How a segment begins: with the task, or with the end of the question before it. */
export interface Opening {
  part: number;
  harnessId: string;
  /** As it stands after the opening event. */
  execution: Execution;
  /** The metadata of the task, or of the answer. */
  metadata: JsonObject | undefined;
  /** Absent for the first, and after a question that was withdrawn. */
  answer?: { questionId: string; text: string } | undefined;
  /** Whether the question before it lapsed. */
  followsExpiry?: boolean;
  usageBefore: Usage | undefined;
  model: ModelChoice;
}

/** Which model runs, and the part of a response's metadata that says why it is not the one asked for. */
export interface ModelChoice {
  name: string;
  fallback?: { requested_model: string; model_fallback: true; model_fallback_reason: string };
}

/** The part of an execution's log that makes one response. */
export class Segment {
  readonly id: string;
  readonly opening: Opening;
  readonly record: RequestRecord;
  /** What was added to the task while this response ran. */
  readonly steers: string[] = [];
  model: ModelChoice;
  usage: Usage | undefined;
  /** The action on which it ended. */
  question: Asked | undefined;
  readonly #ownMetadata: JsonObject;
  readonly #output: OutputBuilder;
  readonly #emit: (event: StreamEventDraft) => void;
  readonly #notices: { code: string; message: string }[] = [];
  #outcome: Outcome = IN_PROGRESS;
  #endedAt: string | undefined;
  #isTruncated = false;
  #check: Execution['check'];

  constructor(opening: Opening, listener: (segment: Segment, event: StreamEvent) => void) {
    this.id = responseIdOf({ executionId: opening.execution.id, part: opening.part });
    this.opening = opening;
    this.record = recordIn(opening.metadata);
    this.#ownMetadata = ownMetadataOf(opening.metadata);
    this.model = opening.model;
    this.usage = opening.usageBefore;
    let sequence = 0;
    this.#emit = (draft) => listener(this, { ...draft, sequence_number: sequence++ });
    this.#output = new OutputBuilder(this.id, this.#emit);
    const response = this.response();
    this.#emit({ type: 'response.created', response });
    this.#emit({ type: 'response.in_progress', response });
  }

  get isOver(): boolean {
    return this.#endedAt !== undefined;
  }

  /** A subagent's calls are shown, since they may need approval. What it says is not the agent's answer. */
  take({ type, data }: ExecutionEvent): void {
    const output = this.#output;
    if (type === 'notice') {
      if (this.#notices.length <= MAX_NOTICES && !QUIET_NOTICES.has(data.code))
        this.#notices.push(this.#notices.length < MAX_NOTICES ? data : MORE_NOTICES);
    } else if (type === 'input.received') {
      this.steers.push(inputText(data.input));
    } else if (type === 'check.completed') {
      this.#check = { passed: data.passed, attempts: data.attempt };
    } else if (type === 'artifact.created') {
      // An artifact that a provider only describes has no bytes to download.
      if (data.uri?.startsWith('/v1/executions/'))
        output.addFile(fileReferenceOf(this.opening.execution.conversationId, data));
    } else if (type === 'output.text.done') {
      output.endMessage(data.messageId);
    } else if (type === 'output.text.delta' || type === 'output.reasoning.delta') {
      if (!data.parentCallId && this.#hasRoom())
        output.addText(type === 'output.text.delta' ? 'message' : 'reasoning', data.messageId, data.text);
    } else if (type === 'tool.started' && this.#hasRoom()) {
      output.addCall({ call_id: data.callId, name: data.name, arguments: JSON.stringify(data.input) });
    } else if (type === 'tool.completed' && this.#hasRoom()) {
      const status = data.status === 'succeeded' || data.status === 'failed' ? 'completed' : 'incomplete';
      output.addCallOutput({ call_id: data.callId, status, output: data.output });
    }
  }

  /** For an execution that has ended, or that waits for `question`. */
  end(execution: Execution, question?: Asked): void {
    this.#output.close(question && questionOf(question, execution.effectiveConfig.policy?.timeoutMs));
    this.question = question;
    this.usage = execution.usage;
    this.#outcome = outcomeOf(execution);
    this.#endedAt = execution.updatedAt;
    const { status } = this.#outcome;
    const ending = status === 'completed' || status === 'incomplete' ? status : 'failed';
    this.#emit({ type: `response.${ending}`, response: this.response() });
  }

  /** The metadata may have thousands of keys, which are slow to copy. */
  withoutMetadata(): Omit<UhpResponse, 'metadata'> {
    const { part, execution, usageBefore } = this.opening;
    const { previous = null, store = true } = this.record;
    return {
      id: this.id,
      object: 'response',
      created_at: secondsOf(execution.updatedAt),
      completed_at: this.#endedAt ? secondsOf(this.#endedAt) : null,
      ...this.#outcome,
      model: this.model.name,
      output: this.#output.items(),
      previous_response_id: part > 0 ? responseIdOf({ executionId: execution.id, part: part - 1 }) : previous,
      store,
      usage: usageBetween(usageBefore, this.usage),
    };
  }

  response(): UhpResponse {
    const { execution, harnessId } = this.opening;
    const { previous, isBranch, ignored = [], voided = [] } = this.record;
    return {
      ...this.withoutMetadata(),
      metadata: {
        ...this.#ownMetadata,
        session_id: sessionIdOf(execution.conversationId),
        harness_id: harnessId,
        execution_id: execution.id,
        ...(ignored.length > 0 && { ignored_fields: ignored }),
        ...(isBranch && previous && { branched_from: previous }),
        ...(voided.length > 0 && { voided_input_requests: voided }),
        ...this.model.fallback,
        ...(this.#check && { harness_check: this.#check }),
        ...(this.#notices.length > 0 && { notices: [...this.#notices] }),
        ...(this.#isTruncated && { output_truncated: true }),
      },
    };
  }

  /** The words of the person that began it, and those that were added. */
  userText(): string {
    const { part, answer, execution } = this.opening;
    const first = part > 0 ? answer?.text : inputText(execution.input);
    return [first, ...this.steers].filter(Boolean).join('\n\n');
  }

  #hasRoom(): boolean {
    this.#isTruncated = this.#output.isFull;
    return !this.#isTruncated;
  }
}
