export { DEPLOYMENT_ROUTES, type DeploymentOperationId } from './routes.ts';
export type { Profile, ProfilePage, SaveProfileRequest, UploadedFile, WorkspacePage } from './schemas.ts';
