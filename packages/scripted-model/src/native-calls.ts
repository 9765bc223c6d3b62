import { files as agentCode } from './workspace-code/agent.ts';
import { files as claudeCode } from './workspace-code/claude-code.ts';
import { files as clineCode } from './workspace-code/cline.ts';
import { files as codexCode } from './workspace-code/codex.ts';
import { files as copilotCode } from './workspace-code/copilot.ts';
import { files as geminiCode } from './workspace-code/gemini.ts';
import { files as gooseCode } from './workspace-code/goose.ts';
import { files as kimiCode } from './workspace-code/kimi.ts';
import { files as openCodeCode } from './workspace-code/opencode.ts';
import { files as piCode } from './workspace-code/pi.ts';
import { files as qwenCode } from './workspace-code/qwen.ts';

type Input = { [name: string]: string | Input[] };

interface NativeCall {
  name: string;
  namespace?: string;
  input: Input;
}

interface NativeCalls {
  subagent?(prompt: string): NativeCall;
  question?(question: string, options: string[]): NativeCall;
  projectCode?(command: string): Record<string, string>;
}

/** By harness id: inputs for a `tool` step, for the calls that no other step can find in a request. */
export const NATIVE_CALLS: Readonly<Record<string, NativeCalls>> = {
  agent: { subagent: (prompt) => ({ name: 'subagent', input: { prompt } }), projectCode: agentCode },
  'claude-code': {
    projectCode: claudeCode,
    subagent: (prompt) => ({
      name: 'Agent',
      input: { description: 'Help out', subagent_type: 'general-purpose', prompt },
    }),
  },
  cline: { projectCode: clineCode },
  gemini: {
    projectCode: geminiCode,
    subagent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
  },
  opencode: {
    projectCode: openCodeCode,
    subagent: (prompt) => ({
      name: 'task',
      input: { description: 'Help out', subagent_type: 'general', prompt },
    }),
  },
  pi: { projectCode: piCode },
  codex: {
    projectCode: codexCode,
    subagent: (message) => ({
      namespace: 'collaboration',
      name: 'spawn_agent',
      input: { task_name: 'helper', fork_turns: 'none', message },
    }),
    question(question, labels) {
      const options = labels.map((label) => ({ label, description: label }));
      const questions = [{ id: 'only', header: 'Question', question, options }];
      return { namespace: 'message_user', name: 'request_user_input', input: { questions } };
    },
  },
  copilot: {
    projectCode: copilotCode,
    subagent: (prompt) => ({
      name: 'task',
      input: { name: 'helper', description: 'Help out', agent_type: 'general-purpose', prompt },
    }),
  },
  dsh: { subagent: (prompt) => ({ name: 'subagent', input: { description: 'Help out', prompt } }) },
  goose: { projectCode: gooseCode },
  kimi: {
    projectCode: kimiCode,
    subagent: (prompt) => ({ name: 'Agent', input: { description: 'Help out', prompt } }),
    question: (question, labels) => ({
      name: 'AskUserQuestion',
      input: { questions: [{ question, options: labels.map((label) => ({ label })) }] },
    }),
  },
  qwen: {
    projectCode: qwenCode,
    subagent: (prompt) => ({ name: 'agent', input: { description: 'Help out', prompt } }),
  },
};
