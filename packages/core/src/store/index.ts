export { notFound } from '../errors.ts';
export { type AppendPlan, planAppend, planCreation, resolveAction } from './append-plan.ts';
export {
  assertSameRequest,
  conversationIsBusy,
  cursorAt,
  EVENT_PAGE_LENGTH,
  positionOf,
  Subscriptions,
} from './store-support.ts';
