export * from './access.ts';
export * from './endpoints.ts';
export * from './operations.ts';
export { DEPLOYMENT_ROUTES, type DeploymentOperationId } from './routes.ts';
export type { Profile, ProfilePage, SaveProfileRequest, UploadedFile, WorkspacePage } from './schemas.ts';
export type { SignInLink, SignInStatus } from './sign-in.ts';
export * from './usage.ts';
export * from './webhooks.ts';
