// For the other packages of Harness Runtime. Any release may change it.

export { answersOf, checkResponse, MAX_TOOL_RESULT_LENGTH, toolOutputOf } from './answers.ts';
export { CountSchema, JsonSchema } from './common.ts';
export { currentChoiceOf } from './current-choice.ts';
export { type ConnectionFrame, ConnectionFrameSchema, MAX_SEND_BYTES } from './deployment/connections.ts';
export { etagOf, type Versioned } from './etag.ts';
export type { EveryKey, NoKeys } from './every-key.ts';
export { JsonGauge, type JsonLimits } from './json-gauge.ts';
export { errorsOf } from './routes.ts';
export { MAX_RULES, RememberedRuleSchema, RuleSchema } from './rules.ts';
export { describeIssues, exceedsDepth, findIssues, MAX_JSON_DEPTH, refuseField } from './validate.ts';
