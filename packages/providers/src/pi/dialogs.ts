import type { Turn } from '@harness-runtime/core';
import type { Dialog } from './messages.ts';

const QUESTIONS = new Set(['confirm', 'editor', 'input', 'select']);

/** Puts the dialog of a project's extension to the user as a question, and gives the reply for Pi. */
export async function answerDialog({ method, title, message, options }: Dialog, turn: Turn): Promise<object> {
  if (!QUESTIONS.has(method)) return { cancelled: true };
  const labels = method === 'confirm' ? ['Yes', 'No'] : options;
  const text = [title, message].filter(Boolean).join('\n');
  const answers = await turn.ask([
    { id: 'dialog', text, ...(labels && { options: labels.map((label) => ({ label })) }) },
  ]);
  const value = answers?.dialog?.[0];
  if (value === undefined) return { cancelled: true };
  return method === 'confirm' ? { confirmed: /^y(es)?$/i.test(value) } : { value };
}
