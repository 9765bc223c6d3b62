export { SCRIPTED_USAGE } from './model-call.ts';
export { NATIVE_CALLS } from './native-calls.ts';
export { type Step, script } from './script.ts';
export {
  type RecordedRequest,
  type ScriptedModel,
  type ScriptedModelOptions,
  type ServedUsage,
  startScriptedModel,
} from './server.ts';
