export * from '../neutral.ts';
export { RequestError, type ServedApi, type ServerEvent } from './served-api.ts';
