// For the other packages of Harness Runtime. Any release may change it.

export { type OfferedTools, offerTools } from './mcp/offered-tools.ts';
export { type McpConfig, readMcpServers } from './mcp/read-config.ts';
export { ProgramSchema, RemoteSchema } from './mcp/read-server.ts';
export type { VariableSources } from './mcp/variables.ts';
export { adaptForOpenAi } from './models/adapt-for-openai.ts';
export { defaultModel, isModelAlias, KNOWN_MODELS, type ListPrice } from './models/default-models.ts';
export { isOpenAiAddress, type ModelApi, modelApiFor } from './models/model-api.ts';
export { describeFault, type FaultKind, faultError, type ModelFault } from './models/model-faults.ts';
export { type ListedModel, readModelList } from './models/model-list.ts';
export { faultStatedIn, readFault } from './models/read-fault.ts';
export { aliasOf, MAX_TOOL_NAME_LENGTH, toolNameFor } from './models/tool-alias.ts';
export { checkOutputSchema, checkTools, faultOfInput, validatedResult } from './output-schema/check.ts';
export { quoted, recordOf } from './prompt/record.ts';
export {
  addedText,
  afterTranscript,
  changedInputText,
  continuedTask,
  editedCallText,
  failedCheckText,
  followUpText,
  inputText,
  PLAN_ONLY,
  PLANNING_IS_OVER,
  plainText,
  resumedTask,
  type Transcript,
  taskText,
  UNANSWERED_CALL,
} from './prompt/wording.ts';
export { FrontMatterBudget } from './skills/front-matter/budget.ts';
export { parseFrontMatterAhead } from './skills/front-matter/parse-ahead.ts';
export { checkSkill, checkSkills, faultAmongPaths } from './skills/skill.ts';
export { readSkillHeader, skillDescriptionOf, splitSkillFile } from './skills/skill-file.ts';
export { type KeyPath, unknownKey, type WrittenFile } from './written-file.ts';
