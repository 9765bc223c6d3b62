export { ActionCard } from './action-card.tsx';
export { useCaller, useClient } from './client.ts';
export { CopyButton } from './copy-button.tsx';
export { Diff } from './diff.tsx';
export { DownloadButton } from './download-button.tsx';
export { Exact } from './exact.tsx';
export { Page } from './page.tsx';
export { Empty, ErrorState, Loading } from './states.tsx';
