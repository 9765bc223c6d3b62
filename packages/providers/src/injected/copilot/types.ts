export interface HookInput {
  agentId?: string;
  timestamp: number;
  toolName: string;
  toolArgs: unknown;
}

export interface HookAnswer {
  name: string;
  args: unknown;
  approved: boolean;
  reason?: string;
}

/** The answers to the calls of one reply of the model. */
export interface AnswerFile {
  writtenAt: number;
  answers: HookAnswer[];
}
