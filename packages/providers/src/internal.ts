// For this project's other packages. It may change in any release.
export { AcpEntrySchema } from './acp/entry.ts';
export { CommandEntrySchema } from './command/entry.ts';
export { VariableNameSchema } from './shared/entry.ts';
export { fileDiff } from './shared/file-diff.ts';
export { isSignedIn, loginCommand } from './shared/login.ts';
export { manifestOf } from './shared/manifest.ts';
export { serverError, serverFailure } from './shared/mcp-errors.ts';
export { withServerLauncher } from './shared/mcp-programs.ts';
export { withoutSecrets } from './shared/mcp-secrets.ts';
export { modelError } from './shared/model-error.ts';
export { withOmissions } from './shared/omissions.ts';
export { namesOf } from './shared/path-names.ts';
export { skillTree } from './shared/skill-folders.ts';
export { parseJsonWithComments } from './shared/values.ts';
export { VENDORS } from './shared/vendors.ts';
export { findWorkspaceCode, reportUntrustedCode } from './shared/workspace-code.ts';
export { readWorkspaceNotes } from './shared/workspace-notes.ts';
export { describeSkills, workspaceSkills } from './shared/workspace-skills.ts';
