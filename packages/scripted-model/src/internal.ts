// For this project's other packages. It may change in any release.
export { NATIVE_CALLS } from './native-calls.ts';
