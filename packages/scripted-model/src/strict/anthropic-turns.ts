import type { Message, Request } from './anthropic-shape.ts';
import { firstRepeated, refuse } from './shape.ts';
import { isSigned, wasReasoned } from './signatures.ts';

type Block = Message['content'][number];

/** Messages of one role in a row, which the vendor joins. */
interface Turn {
  role: Message['role'];
  at: string;
  blocks: Block[];
}

const callIds = (turn: Turn | undefined): string[] =>
  turn?.blocks.flatMap((block) => (block.type === 'tool_use' ? [block.id] : [])) ?? [];
const resultIds = (blocks: Block[] = []): string[] =>
  blocks.flatMap((block) => (block.type === 'tool_result' ? [block.tool_use_id] : []));
const isThinking = ({ type }: Block): boolean => type === 'thinking' || type === 'redacted_thinking';

export function checkTurns({ messages, thinking }: Request): void {
  const turns: Turn[] = [];
  for (const [index, message] of messages.entries()) {
    const { role, content } = message;
    const at = `messages.${index}`;
    checkBlocks(at, content);
    if (content.length === 0) {
      const mayBeEmpty =
        role === 'system' ? message.output_config : role === 'assistant' && index === messages.length - 1;
      if (mayBeEmpty) continue;
      refuse(
        `${at}: all messages must have non-empty content except for the optional final assistant message`,
      );
    }
    const last = turns.at(-1);
    if (last?.role === role) last.blocks.push(...content);
    else turns.push({ role, at, blocks: [...content] });
  }
  if (firstRepeated(turns.flatMap(callIds))) refuse('messages: `tool_use` ids must be unique');
  for (const [index, turn] of turns.entries()) checkPlace(turn, turns[index - 1], turns[index + 1]);
  if (thinking && thinking.type !== 'disabled') checkThinkingIsBack(turns, thinking.type === 'enabled');
}

function checkBlocks(at: string, blocks: Block[]): void {
  for (const [index, block] of blocks.entries()) {
    const here = `${at}.content.${index}`;
    if (block.type === 'thinking' && !isSigned('anthropic', block.signature, block.thinking))
      refuse(`${here}: Invalid \`signature\` in \`thinking\` block`);
    // This model never redacts.
    if (block.type === 'redacted_thinking')
      refuse(`${here}: Invalid \`data\` in \`redacted_thinking\` block`);
    if (block.type === 'tool_result' && block.is_error && !block.content?.length)
      refuse(`${here}.tool_result: content cannot be empty if \`is_error\` is true`);
  }
}

function checkPlace(turn: Turn, previous: Turn | undefined, next: Turn | undefined): void {
  const { role, at, blocks } = turn;
  if (role === 'system' && (previous?.role !== 'user' || next?.role === 'user'))
    refuse(
      `${at}: role 'system' must follow a 'user' message, and precede an 'assistant' message or end the array`,
    );

  const results = resultIds(blocks);
  const stray = results.find((id) => !callIds(previous).includes(id));
  if (stray)
    refuse(
      `${at}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${stray}. Each \`tool_result\` block must have a corresponding \`tool_use\` block in the previous message.`,
    );
  const repeated = firstRepeated(results);
  if (repeated) refuse(`${at}: each tool_use must have a single result. Found multiple with id: ${repeated}`);

  const calls = callIds(turn);
  const answered = resultIds(next?.blocks.slice(0, calls.length));
  const open = calls.filter((id) => !answered.includes(id));
  if (open.length > 0)
    refuse(
      `${at}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${open.join(', ')}.`,
    );

  const last = blocks.at(-1);
  if (role === 'assistant' && !next && last?.type === 'text' && /\s$/.test(last.text))
    refuse('messages: final assistant content cannot end with trailing whitespace');
}

/** With a budget, a turn that is still calling tools must have begun by thinking. Otherwise the model need not have thought. */
function checkThinkingIsBack(turns: Turn[], hasBudget: boolean): void {
  const start = turns.findLastIndex(({ role, blocks }) => role === 'user' && resultIds(blocks).length === 0);
  const replies = turns.slice(start + 1).filter((turn) => callIds(turn).length > 0);
  const [first, latest] = [replies[0], replies.at(-1)];
  if (hasBudget && first?.blocks[0] && !isThinking(first.blocks[0]))
    refuse(
      `${first.at}.content.0.type: Expected \`thinking\` or \`redacted_thinking\`, but found \`${first.blocks[0].type}\`. When \`thinking\` is enabled, a final \`assistant\` message must start with a thinking block.`,
    );
  if (latest && callIds(latest).some((id) => wasReasoned('anthropic', id)) && !latest.blocks.some(isThinking))
    refuse(
      `${latest.at}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`,
    );
}
