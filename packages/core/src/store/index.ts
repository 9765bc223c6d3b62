export { notFound } from '../errors.ts';
export { importHistory } from '../prompt/transcript.ts';
export { eventAt, planAppend, planCreation, resolveAction } from './append-plan.ts';
export { SYSTEM_TENANT } from './store.ts';
export {
  assertSameRequest,
  conversationIsBusy,
  cursorAt,
  EVENT_PAGE_LENGTH,
  leaseLost,
  positionOf,
  Subscriptions,
} from './store-support.ts';
export { USAGE_AMOUNTS, usageAmounts } from './usage.ts';
