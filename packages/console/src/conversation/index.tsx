import './conversation.css';

export { ConversationPage } from './conversation-page.tsx';
export { ExecutionView } from './execution-view.tsx';
export type { ExecutionViewState } from './follower.ts';
export { useExecutionView } from './use-execution-view.ts';
