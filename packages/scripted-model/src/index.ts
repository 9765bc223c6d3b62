export { SCRIPTED_USAGE } from './model-call.ts';
export { type Step, script } from './script.ts';
export {
  type RecordedRequest,
  type ScriptedModel,
  type ScriptedModelOptions,
  type ServedUsage,
  startScriptedModel,
} from './server.ts';
