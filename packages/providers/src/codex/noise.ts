/** Notifications that repeat what others say, or that concern Codex's own interface. */
export const IGNORED_NOTIFICATIONS = new Set([
  'account/rateLimits/updated',
  'account/updated',
  'configWarning',
  'deprecationNotice',
  'hook/completed',
  'hook/started',
  'item/commandExecution/terminalInteraction',
  'item/fileChange/outputDelta',
  'item/fileChange/patchUpdated',
  'item/mcpToolCall/progress',
  'mcpServer/startupStatus/updated',
  'model/safetyBuffering/updated',
  'model/verification',
  'remoteControl/status/changed',
  'skills/changed',
  'thread/compacted',
  'thread/goal/cleared',
  'thread/name/updated',
  'thread/queue/changed',
  'thread/readState/changed',
  'thread/settings/updated',
  'thread/started',
  'thread/status/changed',
  'turn/diff/updated',
  'turn/moderationMetadata',
]);

export const IGNORED_ITEMS = new Set(['hookPrompt', 'reasoning', 'sleep', 'userMessage']);

/** Tools that never ask, and that the configuration turns off. */
export const UNGOVERNED_ITEMS = new Set(['imageGeneration']);
