export { fileDiff } from './shared/file-diff.ts';
export { manifestOf } from './shared/manifest.ts';
export { withoutSecrets } from './shared/mcp-secrets.ts';
export { modelError } from './shared/model-error.ts';
export { namesOf } from './shared/path-names.ts';
export { VENDORS } from './shared/vendors.ts';
