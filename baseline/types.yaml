# Written by `pnpm baseline`. The notation is in scripts/public-types/shape.ts.

exports:
  "@harness-runtime/conformance":
    type Case: $Case
    type CaseContext: $CaseContext
    type CaseResult: $CaseResult
    type ProviderDriver: $ProviderDriver
    type ProviderSuiteOptions: $ProviderSuiteOptions
    type Report: $Report
    type ReportFormat: [ "'json'", "'junit'", "'text'" ]
    type RunSuiteOptions: $RunSuiteOptions
    type ScriptedModelDriverOptions: $ScriptedModelDriverOptions
    type ServerSuiteOptions: $ServerSuiteOptions
    type StoreSuiteOptions: $StoreSuiteOptions
    type Suite: $Suite
    type Task: $Task
    type TestRunner:
      afterAll: $TestRunner.afterAll
      describe: $TestRunner.describe
      test: $TestRunner.test
    formatReport: { (): { "0": $Report, "1": [ "'json'", "'junit'", "'text'" ], returns: string } }
    formatResult: { (): { "0": $CaseResult, returns: string } }
    mockDriver: $ProviderDriver
    providerSuite:
      ():
        "0": $ProviderSuiteOptions
        returns:
          cases:
            Array<0>:
              name: string
              rules: { Array<0>: string }
              run: { (): { "0": $CaseContext2, returns: { Promise<0>: void } } }
              skip?: { (): { "0": $CaseContext2, returns: [ undefined, string ] } }
          name: string
          setUp:
            (): { returns: [ { Promise<0>: $ProviderSuiteOptions }, $ProviderSuiteOptions ] }
          tearDown?: { (): { "0": $ProviderSuiteOptions, returns: $Session.close() } }
          timeoutMs?: number
    registerSuite:
      ():
        "0": $Suite
        "1":
          afterAll: $TestRunner.afterAll
          describe: $TestRunner.describe
          only?: $RunSuiteOptions.only
          test: $TestRunner.test
          timeoutMs?: number
        returns: void
    runSuite: { (): { "0": $Suite, 1?: $RunSuiteOptions, returns: { Promise<0>: $Report } } }
    scriptedModelDriver:
      ():
        "0":
          ():
            ...?:
              Array<0>:
                afterFailedCheck?: "true"
                ask?: $Step.ask
                echo?: string
                fail?:
                  as?: [ "'bad-key'", "'empty'", "'no-credit'", "'overloaded'" ]
                  retryAfter?: number
                  status?: number
                  times?: number
                find?: string
                hang?: "true"
                json?: $JsonObject
                limits?: { images?: boolean, toolNameLength?: number, windowTokens?: number }
                mcp?:
                  description?: string
                  input: $JsonObject
                  server: string
                  tool: string
                read?: { path: string }
                recall?: string
                run?: string
                say?: string
                skill?: { file?: string, name: string }
                stop?: [ "'cut'", "'refusal'" ]
                think?: string
                tool?: $NativeCall
                write?: { content: string, path: string }
            returns: string
        1?: $ScriptedModelDriverOptions
        returns: $ProviderDriver
    serverSuite:
      ():
        "0": $ServerSuiteOptions
        returns:
          cases:
            Array<0>:
              name: string
              rules: { Array<0>: string }
              run: { (): { "0": $CaseContext3, returns: { Promise<0>: void } } }
              skip?: { (): { "0": $CaseContext3, returns: [ undefined, string ] } }
          name: string
          setUp: { (): { returns: [ { Promise<0>: $Server }, $Server ] } }
          tearDown?: { (): { "0": $Server, returns: $Session.close() } }
          timeoutMs?: number
    storeSuite:
      ():
        "0": $StoreSuiteOptions
        returns:
          cases:
            Array<0>:
              name: string
              rules: { Array<0>: string }
              run: { (): { "0": $CaseContext4, returns: { Promise<0>: void } } }
              skip?: { (): { "0": $CaseContext4, returns: [ undefined, string ] } }
          name: string
          setUp: { (): { returns: [ { Promise<0>: $StoreSuiteOptions }, $StoreSuiteOptions ] } }
          tearDown?: { (): { "0": $StoreSuiteOptions, returns: $Session.close() } }
          timeoutMs?: number
  "@harness-runtime/core":
    type ActionOptions: $ActionOptions
    type Answers: $Answers
    type AppendOptions: $AppendOptions
    type Appended: $Appended
    type Approval: $Approval
    type ApprovalOptions: $ApprovalOptions
    type Caller: { admin: boolean, id?: string, tenant: string }
    type Command: $Command
    type CommandResult: $CommandResult
    type DocumentChange: $DocumentChange
    type DocumentKey: { collection: string, id: string }
    type DocumentListener: $DocumentListener
    type Host: $Host
    type HostLimits: $HostLimits
    type HostProcess: $HostProcess
    type HostScope: $HostScope
    type IdempotencyKey: { fingerprint: string, key: string }
    type Logger: $Logger
    type McpServer: $McpServer
    type ModelApi: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    type ModelEndpoint: $ModelEndpoint
    type ModelLimits: { contextWindow: number, maxOutputTokens: number }
    type Paged: { limit: number }
    type Probe: $Probe
    type ProcessExit: $ProcessExit
    type Provider: $Provider
    type ProviderEvent: $ProviderEvent
    type ProviderSettings: $ProviderSettings
    type Rewind: $Rewind
    type Runtime: $Runtime
    type RuntimeLimits:
      concurrency: number
      idleSessionMs: number
      maxCheckMs: number
      maxIdleSessions: number
      maxOutputLength: number
      maxQueued: number
      maxSetupMs: number
      maxSilenceMs: number
      stopGraceMs: number
      suspendAfterMs: number
    type RuntimeOptions: $RuntimeOptions
    type RuntimeStatus: $RuntimeStatus
    type ServedTools: $ServedTools
    type Session: $Session
    type SessionConfig: $SessionConfig
    type SessionContext: $SessionContext
    type SessionHost: $SessionHost
    type SharedDocuments: $SharedDocuments
    type Steer: $Steer
    type Store: $Store
    type StoredDocument: $StoredDocument
    type TenantRuntime: $TenantRuntime
    type ToolOutcome: $ToolOutcome
    type Turn: $Turn
    type TurnImage: { data: string, mediaType: string }
    type TurnResult: $TurnResult
    type UnfinishedExecution: $UnfinishedExecution
    type UsageAmounts: $UsageAmounts
    type UsageEntry: $UsageEntry
    type UsageField: [ "'day'", "'executionId'", "'model'", "'paidBy'", "'providerId'", "'source'", "'tenant'" ]
    type UsageSum: $UsageSum
    type UsageSumQuery: $UsageSumQuery
    type WriteOptions: {}
    createMemoryStore: { (): { returns: $Store } }
    createRuntime: { (): { "0": $RuntimeOptions, returns: $Runtime } }
    planAppend:
      ():
        "0": $Execution
        "1": $Store.append(2)
        2?: $ExecutionState
        returns: $Appended
    planCreation: { (): { "0": string, "1": $Submission, returns: $Appended } }
    resolveAction:
      (): { "0": $Action, "1": [ $ExecutionEvent3, $ExecutionEvent4 ], returns: $Action }
  "@harness-runtime/deployment":
    type BlobOptions: $BlobOptions
    type Deployment: $Deployment
    type DeploymentOptions: $DeploymentOptions
    type EndpointSettings: $EndpointSettings
    type GitCredentials: { password: string, url: string, username: string }
    type Grant: $Grant
    type Price: $Price
    type S3Options: $S3Options
    type WebhookOptions: $WebhookOptions
    createDeployment: { (): { "0": $DeploymentOptions, returns: { Promise<0>: $Deployment } } }
  "@harness-runtime/deployment/read-skill": { readSkill: { (): { "0": string, returns: { Promise<0>: $Skill } } } }
  "@harness-runtime/host":
    type InstallOptions: $InstallOptions
    type JsonLine: $JsonLine
    type LocalHost: $LocalHost
    type LocalHostOptions: $LocalHostOptions
    type Release: $Release
    type Sandbox: $Sandbox
    type SandboxLimits: $SandboxLimits
    type SandboxOptions: $SandboxOptions
    createLocalHost: { (): { "0": $LocalHostOptions, returns: $LocalHost } }
    findRelease:
      ():
        "0": $Release
        1?: { cacheDir?: string }
        returns: $Store.nextExecutionId()
    installRelease: { (): { "0": $Release, 1?: $InstallOptions, returns: { Promise<0>: string } } }
    openSandbox:
      ():
        0?: $SandboxOptions
        returns:
          Promise<0>:
            - { sandbox: $Sandbox }
            - { reason: string, sandbox: undefined }
    readJsonLines:
      ():
        "0": $HostProcess.stdout
        1?: { maxLineBytes?: number }
        returns: { AsyncGenerator<0>: { Array<0>: $JsonLine } }
  "@harness-runtime/protocol":
    type Action: $Action
    type ActionPage: $ActionPage
    type ActionQuery: $ActionQuery
    type ActionResponse: $ActionResponse
    ActionSchema: $ActionSchema
    type ActionState: [ "'pending'", "'responded'", "'withdrawn'" ]
    type ApprovalAction: $ApprovalAction
    type Artifact: $Artifact
    type ArtifactPage: $ArtifactPage
    ArtifactSchema: $ArtifactSchema
    CAPABILITIES:
      action.approval: string
      action.durable: string
      action.edit: string
      action.input: string
      artifact.list: string
      conversation.continuity: string
      conversation.fork: string
      event.replay: string
      event.streaming: string
      execution.cancel: string
      execution.plan: string
      execution.resume: string
      execution.steer: string
      extension.mcp: string
      extension.sandbox: string
      extension.skills: string
      extension.subagents: string
      extension.tools: string
      input.file: string
      input.image: string
      model.effort: string
      output.reasoning: string
      output.structured: string
      policy.enforce: string
      usage.tokens: string
      workspace.trust: string
    type CancelExecutionRequest: { reason?: string }
    type Capabilities: $Capabilities
    type Capability: [ "'action.approval'", "'action.durable'", "'action.edit'", "'action.input'", "'artifact.list'", "'conversation.continuity'", "'conversation.fork'", "'event.replay'", "'event.streaming'", "'execution.cancel'", "'execution.plan'", "'execution.resume'", "'execution.steer'", "'extension.mcp'", "'extension.sandbox'", "'extension.skills'", "'extension.subagents'", "'extension.tools'", "'input.file'", "'input.image'", "'model.effort'", "'output.reasoning'", "'output.structured'", "'policy.enforce'", "'usage.tokens'", "'workspace.trust'" ]
    type CapabilityLevel: [ "'degraded'", "'emulated'", "'native'", "'unsupported'" ]
    type Check: { command: string, maxAttempts?: number }
    type Config: $Config
    ConfigSchema: { Schema<0>: $Config }
    type Conversation: $Conversation
    type ConversationEventPage: $ConversationEventPage
    type ConversationEventQuery: { after?: string, limit?: number }
    type ConversationPage: $ConversationPage
    type ConversationQuery: $ConversationQuery
    ConversationSchema: $ConversationSchema
    type ConversationStreamOptions: { after?: string, signal?: AbortSignal }
    type CreateConversationRequest: $CreateConversationRequest
    type Decision: [ "'allow'", "'ask'", "'deny'" ]
    EVENT_TYPES:
      action.required: { data: $ActionSchema, meaning: string }
      action.responded: { data: { Schema<0>: $EventDraft(action.responded).data }, meaning: string }
      action.withdrawn:
        data: { Schema<0>: { actionId: string, reason: string } }
        meaning: string
      artifact.created: { data: $ArtifactSchema, meaning: string }
      check.completed: { data: { Schema<0>: $EventDraft(check.completed).data }, meaning: string }
      check.started: { data: { Schema<0>: $EventDraft(check.started).data }, meaning: string }
      input.delivered: { data: { Schema<0>: { inputId: string } }, meaning: string }
      input.received: { data: { Schema<0>: $EventDraft(input.received).data }, meaning: string }
      notice: { data: { Schema<0>: { code: string, message: string } }, meaning: string }
      output.reasoning.delta: $EVENT_TYPES.output.reasoning.delta
      output.text.delta: $EVENT_TYPES.output.reasoning.delta
      output.text.done: { data: { Schema<0>: $EventDraft(output.text.done).data }, meaning: string }
      plan.updated: { data: { Schema<0>: $ProviderEvent(plan.updated).data }, meaning: string }
      provider.event: { data: { Schema<0>: $ProviderEvent(provider.event).data }, meaning: string }
      run.cancelled: $EVENT_TYPES.run.cancelled
      run.cancelling: $EVENT_TYPES.run.cancelled
      run.completed: { data: { Schema<0>: $TurnResult }, meaning: string }
      run.failed: { data: { Schema<0>: $EventDraft(run.failed).data }, meaning: string }
      run.queued: { data: { Schema<0>: $Submission }, meaning: string }
      run.rerouted: { data: { Schema<0>: $EventDraft(run.rerouted).data }, meaning: string }
      run.resumed: $EVENT_TYPES.run.resumed
      run.started: $EVENT_TYPES.run.resumed
      run.starting: $EVENT_TYPES.run.resumed
      run.suspended: { data: { Schema<0>: $EventDraft(run.suspended).data }, meaning: string }
      setup.completed: { data: { Schema<0>: $EventDraft(setup.completed).data }, meaning: string }
      setup.output.delta: { data: { Schema<0>: { step: number, text: string } }, meaning: string }
      setup.started: { data: { Schema<0>: { command: string, step: number } }, meaning: string }
      tool.completed: { data: { Schema<0>: $ProviderEvent(tool.completed).data }, meaning: string }
      tool.output.delta:
        data: { Schema<0>: { callId: string, parentCallId?: string, text: string } }
        meaning: string
      tool.started: { data: { Schema<0>: $ProviderEvent(tool.started).data }, meaning: string }
      usage.updated: { data: { Schema<0>: $Usage }, meaning: string }
    EXECUTION_ERRORS:
      CHECK_FAILED: { meaning: string, retryable: boolean }
      CONTEXT_EXCEEDED: { meaning: string, retryable: boolean }
      INTERRUPTED: { meaning: string, retryable: boolean }
      LIMIT_EXCEEDED: { meaning: string, retryable: boolean }
      MODEL_AUTH: { meaning: string, retryable: boolean }
      MODEL_NO_CREDIT: { meaning: string, retryable: boolean }
      MODEL_RATE_LIMITED: { meaning: string, retryable: boolean }
      MODEL_REFUSED: { meaning: string, retryable: boolean }
      MODEL_REJECTED: { meaning: string, retryable: boolean }
      MODEL_UNAVAILABLE: { meaning: string, retryable: boolean }
      OUTPUT_INVALID: { meaning: string, retryable: boolean }
      OUTPUT_TRUNCATED: { meaning: string, retryable: boolean }
      PROVIDER_ERROR: { meaning: string, retryable: boolean }
      PROVIDER_UNAVAILABLE: { meaning: string, retryable: boolean }
      SETUP_FAILED: { meaning: string, retryable: boolean }
    type EffectiveConfig: $EffectiveConfig
    type Effort: [ "'high'", "'low'", "'max'", "'medium'" ]
    type ErrorCode: [ "'ACTION_ALREADY_RESOLVED'", "'ACTION_NOT_FOUND'", "'BUDGET_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'", "'CHECK_FAILED'", "'CONTEXT_EXCEEDED'", "'FORBIDDEN'", "'IDEMPOTENCY_CONFLICT'", "'INTERNAL_ERROR'", "'INTERRUPTED'", "'INVALID_STATE'", "'LIMIT_EXCEEDED'", "'MODEL_AUTH'", "'MODEL_NO_CREDIT'", "'MODEL_RATE_LIMITED'", "'MODEL_REFUSED'", "'MODEL_REJECTED'", "'MODEL_UNAVAILABLE'", "'NOT_FOUND'", "'OUTPUT_INVALID'", "'OUTPUT_TRUNCATED'", "'PAYLOAD_TOO_LARGE'", "'PRECONDITION_FAILED'", "'PROVIDER_ERROR'", "'PROVIDER_NOT_FOUND'", "'PROVIDER_UNAVAILABLE'", "'PUSH_REJECTED'", "'RATE_LIMITED'", "'REMOTE_REFUSED'", "'REMOTE_UNAVAILABLE'", "'SETUP_FAILED'", "'STORAGE_EXHAUSTED'", "'STORE_UNAVAILABLE'", "'UNAUTHENTICATED'", "'VALIDATION_ERROR'" ]
    type EventData: $EventData
    type EventDraft: { data: $EventData, type: $EventType }
    type EventPage: $EventPage
    type EventQuery: { after?: number, limit?: number }
    EventSchema: { Schema<0>: $EventSchema }
    type EventType: $EventType
    type Execution: $Execution
    type ExecutionError: $ExecutionError
    type ExecutionErrorCode: $ExecutionErrorCode
    type ExecutionEvent: $ExecutionEvent33
    type ExecutionPage: $ExecutionPage
    type ExecutionQuery: $ExecutionQuery
    ExecutionSchema: $ExecutionSchema
    type ExecutionState: $ExecutionState
    type ForkConversationRequest: { executionId?: string, idempotencyKey?: string }
    IdSchema: { Schema<0>: string }
    type Input: $Input
    type InputAction: $InputAction
    type Json: $Json
    type JsonObject: $JsonObject
    JsonObjectSchema: { Schema<0>: $JsonObject }
    type Manifest: $Manifest
    ManifestSchema: { Schema<0>: $Manifest }
    MockOptionsSchema: { Schema<0>: { script?: { Array<0>: $MockStep } } }
    type MockStep: $MockStep
    type Model: { id: string, name?: string }
    type OperationId: [ "'cancelExecution'", "'createConversation'", "'deleteConversation'", "'deleteRule'", "'forkConversation'", "'getCapabilities'", "'getConversation'", "'getExecution'", "'getHealth'", "'getProvider'", "'getRuntime'", "'listActions'", "'listArtifacts'", "'listConversationEvents'", "'listConversations'", "'listEvents'", "'listExecutions'", "'listRules'", "'respondToAction'", "'rewindConversation'", "'startExecution'", "'steerExecution'", "'updateConversation'" ]
    PROTOCOL_VERSION: string
    type PageQuery: { cursor?: string, limit?: number }
    type Policy: $Policy
    type Problem: $Problem
    ProblemSchema: { Schema<0>: $Problem }
    type ProtocolError: $ProtocolError
    ProtocolError: $ProtocolError2
    type ProviderStatus: $ProviderStatus
    type Question: $Question
    REQUEST_ERRORS:
      ACTION_ALREADY_RESOLVED: { meaning: string, status: number }
      ACTION_NOT_FOUND: { meaning: string, status: number }
      BUDGET_EXHAUSTED: { meaning: string, status: number }
      CAPABILITY_UNSUPPORTED: { meaning: string, status: number }
      FORBIDDEN: { meaning: string, status: number }
      IDEMPOTENCY_CONFLICT: { meaning: string, status: number }
      INTERNAL_ERROR: { meaning: string, status: number }
      INVALID_STATE: { meaning: string, status: number }
      NOT_FOUND: { meaning: string, status: number }
      PAYLOAD_TOO_LARGE: { meaning: string, status: number }
      PRECONDITION_FAILED: { meaning: string, status: number }
      PROVIDER_NOT_FOUND: { meaning: string, status: number }
      PROVIDER_UNAVAILABLE: { meaning: string, status: number }
      PUSH_REJECTED: { meaning: string, status: number }
      RATE_LIMITED: { meaning: string, status: number }
      REMOTE_REFUSED: { meaning: string, status: number }
      REMOTE_UNAVAILABLE: { meaning: string, status: number }
      STORAGE_EXHAUSTED: { meaning: string, status: number }
      STORE_UNAVAILABLE: { meaning: string, status: number }
      UNAUTHENTICATED: { meaning: string, status: number }
      VALIDATION_ERROR: { meaning: string, status: number }
    ROUTES:
      cancelExecution:
        body: $EVENT_TYPES.run.cancelled.data
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        neverLimited: boolean
        path: string
        reply: $ExecutionSchema
        status: number
        summary: string
        tag: string
      createConversation:
        body: { Schema<0>: $CreateConversationRequest }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'IDEMPOTENCY_CONFLICT'", "'STORAGE_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'" ]
        method: string
        path: string
        reply: $ConversationSchema
        status: number
        summary: string
        tag: string
      deleteConversation: $ROUTES.deleteConversation
      deleteRule:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        feature: string
        method: string
        neverLimited: boolean
        path: string
        status: number
        summary: string
        tag: string
      forkConversation:
        body: { Schema<0>: { executionId?: string, idempotencyKey?: string } }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'IDEMPOTENCY_CONFLICT'", "'INVALID_STATE'", "'STORAGE_EXHAUSTED'" ]
        feature: string
        method: string
        path: string
        reply: $ConversationSchema
        status: number
        summary: string
        tag: string
      getCapabilities:
        description: string
        method: string
        path: string
        reply: { Schema<0>: $Capabilities }
        status: number
        summary: string
        tag: string
      getConversation:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $ConversationSchema
        status: number
        summary: string
        tag: string
      getExecution:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $ExecutionSchema
        status: number
        summary: string
        tag: string
      getHealth:
        description: string
        method: string
        path: string
        public: boolean
        reply: { Schema<0>: { status: "'ok'" } }
        status: number
        summary: string
        tag: string
      getProvider:
        description: string
        errors: { Array<0>: "'PROVIDER_NOT_FOUND'" }
        method: string
        path: string
        reply: { Schema<0>: $ProviderStatus }
        status: number
        summary: string
        tag: string
      getRuntime:
        description: string
        method: string
        path: string
        reply: { Schema<0>: $RuntimeInfo }
        status: number
        summary: string
        tag: string
      listActions:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        query: { Schema<0>: $ActionQuery }
        reply: { Schema<0>: $ActionPage }
        status: number
        summary: string
        tag: string
      listArtifacts:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $ArtifactPage }
        status: number
        summary: string
        tag: string
      listConversationEvents:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        feature: string
        method: string
        path: string
        query: { Schema<0>: { after?: string, limit?: number } }
        reply:
          Schema<0>: { events: $ROUTES.listConversationEvents.reply.events, nextCursor: string }
        status: number
        streams: boolean
        summary: string
        tag: string
      listConversations:
        description: string
        errors: { Array<0>: "'CAPABILITY_UNSUPPORTED'" }
        method: string
        path: string
        query: { Schema<0>: $ConversationQuery }
        reply: { Schema<0>: $ConversationPage }
        status: number
        summary: string
        tag: string
      listEvents:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        query: { Schema<0>: { after?: number, limit?: number } }
        reply:
          Schema<0>: { events: $ROUTES.listConversationEvents.reply.events, nextCursor: number }
        status: number
        streams: boolean
        summary: string
        tag: string
      listExecutions:
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'CAPABILITY_UNSUPPORTED'" ] }
        method: string
        path: string
        query: { Schema<0>: $ExecutionQuery }
        reply: { Schema<0>: $ExecutionPage }
        status: number
        summary: string
        tag: string
      listRules:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        feature: string
        method: string
        path: string
        reply: { Schema<0>: $RuleList }
        status: number
        summary: string
        tag: string
      respondToAction:
        body: { Schema<0>: $ActionResponse }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'ACTION_NOT_FOUND'", "'ACTION_ALREADY_RESOLVED'", "'CAPABILITY_UNSUPPORTED'" ]
        method: string
        neverLimited: boolean
        path: string
        reply: $ExecutionSchema
        status: number
        summary: string
        tag: string
      rewindConversation:
        body: { Schema<0>: { executionId?: string, undo?: number } }
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'", "'STORAGE_EXHAUSTED'" ] }
        feature: string
        method: string
        path: string
        reply: $ConversationSchema
        status: number
        summary: string
        tag: string
      startExecution:
        body: { Schema<0>: $StartExecutionRequest }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'PROVIDER_NOT_FOUND'", "'IDEMPOTENCY_CONFLICT'", "'STORAGE_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'", "'BUDGET_EXHAUSTED'", "'PROVIDER_UNAVAILABLE'" ]
        method: string
        path: string
        reply: $ExecutionSchema
        status: number
        summary: string
        tag: string
      steerExecution:
        body: { Schema<0>: $SteerExecutionRequest }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'", "'IDEMPOTENCY_CONFLICT'", "'CAPABILITY_UNSUPPORTED'", "'STORAGE_EXHAUSTED'" ]
        method: string
        path: string
        reply: $ExecutionSchema
        status: number
        summary: string
        tag: string
      updateConversation:
        body: { Schema<0>: $UpdateConversationRequest }
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'STORAGE_EXHAUSTED'" ] }
        feature: string
        method: string
        path: string
        reply: $ConversationSchema
        status: number
        summary: string
        tag: string
    type Readiness: $Readiness
    type RememberedRule: $RememberedRule
    type RequestErrorCode: $RequestErrorCode
    type RewindConversationRequest: { executionId?: string, undo?: number }
    type Route: $Route
    type Rule: $Rule
    type RuleList: $RuleList
    type RuntimeApi: $RuntimeApi
    type RuntimeInfo: $RuntimeInfo
    type Skill: $Skill
    type SkillFile: $SkillFile
    type StartExecutionRequest: $StartExecutionRequest
    type SteerExecutionRequest: $SteerExecutionRequest
    type StreamOptions: { after?: number, signal?: AbortSignal }
    type Submission: $Submission
    TRANSITIONS:
      action.required?: $TRANSITIONS.action.required
      action.responded?: $TRANSITIONS.action.required
      action.withdrawn?: $TRANSITIONS.action.required
      artifact.created?: $TRANSITIONS.action.required
      check.completed?: $TRANSITIONS.action.required
      check.started?: $TRANSITIONS.action.required
      input.delivered?: $TRANSITIONS.action.required
      input.received?: $TRANSITIONS.action.required
      notice?: $TRANSITIONS.action.required
      output.reasoning.delta?: $TRANSITIONS.action.required
      output.text.delta?: $TRANSITIONS.action.required
      output.text.done?: $TRANSITIONS.action.required
      plan.updated?: $TRANSITIONS.action.required
      provider.event?: $TRANSITIONS.action.required
      run.cancelled?: $TRANSITIONS.action.required
      run.cancelling?: $TRANSITIONS.action.required
      run.completed?: $TRANSITIONS.action.required
      run.failed?: $TRANSITIONS.action.required
      run.queued?: $TRANSITIONS.action.required
      run.rerouted?: $TRANSITIONS.action.required
      run.resumed?: $TRANSITIONS.action.required
      run.started?: $TRANSITIONS.action.required
      run.starting?: $TRANSITIONS.action.required
      run.suspended?: $TRANSITIONS.action.required
      setup.completed?: $TRANSITIONS.action.required
      setup.output.delta?: $TRANSITIONS.action.required
      setup.started?: $TRANSITIONS.action.required
      tool.completed?: $TRANSITIONS.action.required
      tool.output.delta?: $TRANSITIONS.action.required
      tool.started?: $TRANSITIONS.action.required
      usage.updated?: $TRANSITIONS.action.required
    type Tool: $Tool
    type ToolAction: $ToolAction
    type ToolCall: $ToolCall
    type ToolKind: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
    ToolKindSchema: { Schema<0>: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ] }
    type UnknownEvent: $UnknownEvent
    type UpdateConversationRequest: $UpdateConversationRequest
    type Usage: $Usage
    type Workspace: $Workspace
    applyEvent: $applyEvent
    cursorOf: $cursorOf
    foldEvents: $foldEvents
    isKnownEvent: { (): { "0": $EventSchema, returns: boolean } }
    isTerminalEvent: { (): { "0": { type: string }, returns: boolean } }
    isTerminalState: $isTerminalState
    supports:
      ():
        "0": $Manifest
        "1": [ "'action.approval'", "'action.durable'", "'action.edit'", "'action.input'", "'artifact.list'", "'conversation.continuity'", "'conversation.fork'", "'event.replay'", "'event.streaming'", "'execution.cancel'", "'execution.plan'", "'execution.resume'", "'execution.steer'", "'extension.mcp'", "'extension.sandbox'", "'extension.skills'", "'extension.subagents'", "'extension.tools'", "'input.file'", "'input.image'", "'model.effort'", "'output.reasoning'", "'output.structured'", "'policy.enforce'", "'usage.tokens'", "'workspace.trust'", string ]
        returns: boolean
    validateRequest:
      (): { "0": { Schema<0>: unknown }, "1": unknown, 2?: string, returns: unknown }
  "@harness-runtime/protocol/deployment":
    type AuditChange: $AuditChange
    type AuditChangePage: $AuditChangePage
    type AuditPage: $AuditPage
    type AuditQuery: $AuditQuery
    type AuditRecord: $AuditRecord
    type BrowserToken: $BrowserToken
    type CreateKeyRequest: { admin?: boolean, name: string, tenant?: string }
    type CreateTokenRequest: $CreateTokenRequest
    type CreateWebhookRequest: $CreateWebhookRequest
    type CreatedKey: $CreatedKey
    type CreatedWebhook: $CreatedWebhook
    DEFAULT_WEBHOOK_EVENT_TYPES:
      Array<0>: [ "'action.required'", "'run.completed'", "'run.failed'", "'run.cancelled'" ]
    DEPLOYMENT_ROUTES:
      connectToPort:
        body: { Schema<0>: { port?: number } }
        description: string
        download: { mediaType: string }
        errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'" ] }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      createEndpoint: $DEPLOYMENT_ROUTES.createEndpoint
      createKey:
        admin: boolean
        body: { Schema<0>: { admin?: boolean, name: string, tenant?: string } }
        description: string
        errors: { Array<0>: "'INVALID_STATE'" }
        method: string
        path: string
        reply: { Schema<0>: $CreatedKey }
        status: number
        summary: string
        tag: string
      createProfile: $DEPLOYMENT_ROUTES.createProfile
      createSignInLink:
        description: string
        method: string
        path: string
        reply: { Schema<0>: { expiresAt: string, path: string, secret: string } }
        status: number
        summary: string
        tag: string
      createToken:
        body: { Schema<0>: $CreateTokenRequest }
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: { Schema<0>: $BrowserToken }
        status: number
        summary: string
        tag: string
      createWebhook:
        body: { Schema<0>: $CreateWebhookRequest }
        description: string
        errors: { Array<0>: "'INVALID_STATE'" }
        method: string
        path: string
        reply: { Schema<0>: $CreatedWebhook }
        status: number
        summary: string
        tag: string
      deleteEndpoint:
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'FORBIDDEN'", "'INVALID_STATE'" ] }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      deleteEnvironment:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        status: number
        summary: string
        tag: "'Environments'"
        versioned: boolean
      deleteFile: $ROUTES.deleteConversation
      deleteProfile:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        status: number
        summary: string
        tag: string
        versioned: boolean
      deleteTenant: $DEPLOYMENT_ROUTES.deleteTenant
      deleteWebhook: $ROUTES.deleteConversation
      downloadArchive: $DEPLOYMENT_ROUTES.downloadArchive
      downloadArtifact:
        description: string
        download: { mediaType: string, ranges: boolean }
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      downloadConversationPatch:
        description: string
        download: { mediaType: string }
        errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'" ] }
        method: string
        path: string
        status: number
        summary: string
        tag: "'Git'"
      downloadPatch: $DEPLOYMENT_ROUTES.downloadArchive
      downloadWorkspaceFile:
        description: string
        download: { mediaType: string, ranges: boolean }
        errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'" ] }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      eraseTenant:
        admin: boolean
        description: string
        errors: { Array<0>: "'CAPABILITY_UNSUPPORTED'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.eraseTenant.reply
        status: number
        summary: string
        tag: string
      fetchConversation:
        body: { Schema<0>: $FetchRequest }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'", "'STORAGE_EXHAUSTED'", "'REMOTE_REFUSED'", "'REMOTE_UNAVAILABLE'" ]
        method: string
        path: string
        patient: boolean
        reply: { Schema<0>: $FetchResult }
        status: number
        summary: string
        tag: "'Git'"
      getEndpoint:
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'FORBIDDEN'" ] }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.createEndpoint.reply
        status: number
        summary: string
        tag: string
      getEnvironment:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.getEnvironment.reply
        status: number
        summary: string
        tag: "'Environments'"
        versioned: boolean
      getErasure:
        admin: boolean
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.eraseTenant.reply
        status: number
        summary: string
        tag: string
      getMetrics:
        admin: boolean
        description: string
        download: { mediaType: string }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      getProfile:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.createProfile.reply
        status: number
        summary: string
        tag: string
        versioned: boolean
      getReadiness:
        description: string
        errors: { Array<0>: "'STORE_UNAVAILABLE'" }
        method: string
        path: string
        public: boolean
        reply: { Schema<0>: { status: "'ready'" } }
        status: number
        summary: string
        tag: string
      getSignIn:
        description: string
        method: string
        path: string
        public: boolean
        reply: { Schema<0>: $SignInStatus }
        status: number
        summary: string
        tag: string
      getStorage:
        description: string
        errors: { Array<0>: [ "'FORBIDDEN'", "'CAPABILITY_UNSUPPORTED'" ] }
        method: string
        path: string
        query: { Schema<0>: { tenant?: string } }
        reply: { Schema<0>: $StorageReport }
        status: number
        summary: string
        tag: string
      getTenant:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.getTenant.reply
        status: number
        summary: string
        tag: string
      getUsage:
        csv: boolean
        description: string
        errors: { Array<0>: "'FORBIDDEN'" }
        method: string
        path: string
        query: { Schema<0>: $UsageQuery }
        reply: { Schema<0>: $UsageReport }
        status: number
        summary: string
        tag: string
      getWebhook:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        reply: { Schema<0>: $Webhook }
        status: number
        summary: string
        tag: string
      killConversation:
        body: $EVENT_TYPES.run.cancelled.data
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        neverLimited: boolean
        path: string
        reply: { Schema<0>: $TenantRuntime.killConversation()2 }
        status: number
        summary: string
        tag: string
      listAuditChanges:
        description: string
        method: string
        path: string
        query: { Schema<0>: { cursor?: string, limit?: number, tenant?: string } }
        reply: { Schema<0>: $AuditChangePage }
        status: number
        summary: string
        tag: string
      listAuditRecords:
        description: string
        method: string
        path: string
        query: { Schema<0>: $AuditQuery }
        reply: { Schema<0>: $AuditPage }
        status: number
        summary: string
        tag: string
      listEndpointModels:
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'PROVIDER_UNAVAILABLE'" ] }
        method: string
        path: string
        reply: { Schema<0>: $ModelPage }
        status: number
        summary: string
        tag: string
      listEndpoints:
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $EndpointPage }
        status: number
        summary: string
        tag: string
      listEnvironments:
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $EnvironmentPage }
        status: number
        summary: string
        tag: "'Environments'"
      listErasures:
        admin: boolean
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $DEPLOYMENT_ROUTES.listErasures.reply }
        status: number
        summary: string
        tag: string
      listKeys:
        admin: boolean
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $DEPLOYMENT_ROUTES.listKeys.reply }
        status: number
        summary: string
        tag: string
      listProfiles:
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $ProfilePage }
        status: number
        summary: string
        tag: string
      listTenants:
        admin: boolean
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $DEPLOYMENT_ROUTES.listTenants.reply }
        status: number
        summary: string
        tag: string
      listWebhookDeliveries:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        query: { Schema<0>: $WebhookDeliveryQuery }
        reply: { Schema<0>: $WebhookDeliveryPage }
        status: number
        summary: string
        tag: string
      listWebhooks:
        description: string
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $WebhookPage }
        status: number
        summary: string
        tag: string
      listWorkspace:
        description: string
        errors: { Array<0>: "'NOT_FOUND'" }
        method: string
        path: string
        query: $ROUTES.listArtifacts.query
        reply: { Schema<0>: $WorkspacePage }
        status: number
        summary: string
        tag: string
      pushConversation:
        body: { Schema<0>: $PushRequest }
        description: string
        errors:
          Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'", "'STORAGE_EXHAUSTED'", "'REMOTE_REFUSED'", "'REMOTE_UNAVAILABLE'", "'PUSH_REJECTED'" ]
        method: string
        path: string
        patient: boolean
        reply: { Schema<0>: $PushResult }
        status: number
        summary: string
        tag: "'Git'"
      releaseEndpoint: $ROUTES.deleteConversation
      revokeKey: $DEPLOYMENT_ROUTES.deleteTenant
      saveEndpoint: $DEPLOYMENT_ROUTES.createEndpoint
      saveEnvironment:
        body: { Schema<0>: $SaveEnvironmentRequest }
        description: string
        errors: { Array<0>: "'STORAGE_EXHAUSTED'" }
        method: string
        path: string
        reply: $DEPLOYMENT_ROUTES.getEnvironment.reply
        status: number
        summary: string
        tag: "'Environments'"
        versioned: boolean
      saveProfile: $DEPLOYMENT_ROUTES.createProfile
      saveTenant: $DEPLOYMENT_ROUTES.saveTenant
      sendToConnection:
        body: { Schema<0>: { data?: string, end?: boolean } }
        description: string
        errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'" ] }
        method: string
        path: string
        status: number
        summary: string
        tag: string
      signIn:
        body: { Schema<0>: { secret: string } }
        description: string
        errors: { Array<0>: [ "'UNAUTHENTICATED'", "'FORBIDDEN'" ] }
        method: string
        path: string
        public: boolean
        reply: { Schema<0>: { expiresAt: string, pageKey: string } }
        status: number
        summary: string
        tag: string
      signOut:
        description: string
        method: string
        neverLimited: boolean
        path: string
        status: number
        summary: string
        tag: string
      updateTenant: $DEPLOYMENT_ROUTES.saveTenant
      uploadFile:
        description: string
        errors: { Array<0>: [ "'PAYLOAD_TOO_LARGE'", "'STORAGE_EXHAUSTED'" ] }
        method: string
        path: string
        reply: { Schema<0>: $UploadedFile }
        status: number
        summary: string
        tag: string
        upload: boolean
    type DeploymentOperationId: [ "'connectToPort'", "'createEndpoint'", "'createKey'", "'createProfile'", "'createSignInLink'", "'createToken'", "'createWebhook'", "'deleteEndpoint'", "'deleteEnvironment'", "'deleteFile'", "'deleteProfile'", "'deleteTenant'", "'deleteWebhook'", "'downloadArchive'", "'downloadArtifact'", "'downloadConversationPatch'", "'downloadPatch'", "'downloadWorkspaceFile'", "'eraseTenant'", "'fetchConversation'", "'getEndpoint'", "'getEnvironment'", "'getErasure'", "'getMetrics'", "'getProfile'", "'getReadiness'", "'getSignIn'", "'getStorage'", "'getTenant'", "'getUsage'", "'getWebhook'", "'killConversation'", "'listAuditChanges'", "'listAuditRecords'", "'listEndpointModels'", "'listEndpoints'", "'listEnvironments'", "'listErasures'", "'listKeys'", "'listProfiles'", "'listTenants'", "'listWebhookDeliveries'", "'listWebhooks'", "'listWorkspace'", "'pushConversation'", "'releaseEndpoint'", "'revokeKey'", "'saveEndpoint'", "'saveEnvironment'", "'saveProfile'", "'saveTenant'", "'sendToConnection'", "'signIn'", "'signOut'", "'updateTenant'", "'uploadFile'" ]
    type Endpoint: $Endpoint
    EndpointHeadersSchema: { Schema<0>: { "[string]": string } }
    type EndpointPage: $EndpointPage
    type Environment: $Environment
    type EnvironmentPage: $EnvironmentPage
    type Erasure: $Erasure
    type FetchRequest: $FetchRequest
    type FetchResult: $FetchResult
    type Key: $Key
    type ModelPage: $ModelPage
    type Profile: $Profile
    type ProfilePage: $ProfilePage
    type PushRequest: $PushRequest
    type PushResult: $PushResult
    type SaveEndpointRequest: $SaveEndpointRequest
    type SaveEnvironmentRequest: $SaveEnvironmentRequest
    type SaveProfileRequest: $SaveProfileRequest
    type ServerReadiness: { status: "'ready'" }
    type SignInLink: { expiresAt: string, path: string, secret: string }
    type SignInStatus: $SignInStatus
    type StorageQuery: { tenant?: string }
    type StorageReport: $StorageReport
    type Tenant: $Tenant
    TenantIdSchema: { Schema<0>: string }
    type TenantSettings: $TenantSettings
    TenantSettingsSchema: $DEPLOYMENT_ROUTES.saveTenant.body
    type TenantStorage: $TenantStorage
    type TokenScope: [ "'answer'", "'read'", "'respond'", "'send'" ]
    type UploadedFile: $UploadedFile
    type UsageQuery: $UsageQuery
    type UsageReport: $UsageReport
    type UsageRow: $UsageRow
    WEBHOOK_EVENT_TYPES:
      Array<0>: [ "'action.required'", "'run.completed'", "'run.failed'", "'run.cancelled'", "'tool.required'" ]
    type Webhook: $Webhook
    type WebhookDelivery: $WebhookDelivery
    type WebhookDeliveryPage: $WebhookDeliveryPage
    type WebhookDeliveryQuery: $WebhookDeliveryQuery
    type WebhookFailure: { message: string, status?: number, time: string }
    type WebhookPage: $WebhookPage
    type WebhookPayload: $WebhookPayload
    WebhookPayloadSchema: { Schema<0>: $WebhookPayload }
    type WorkspacePage: $WorkspacePage
  "@harness-runtime/provider-agent":
    type AgentOptions: $AgentOptions
    agent: { (): { 0?: $AgentOptions, returns: $Provider } }
  "@harness-runtime/provider-mock": { mock: { (): { 0?: { id?: string }, returns: $Provider } } }
  "@harness-runtime/providers/acp":
    type AcpEntry: $AcpEntry
    acp: { (): { "0": $AcpEntry, 1?: $HarnessOptions, returns: $Provider } }
  "@harness-runtime/providers/catalogue":
    HARNESSES: { Array<0>: $Harness }
    type Harness: $Harness
    type HarnessOptions: $HarnessOptions
    findHarness: { (): { "0": string, returns: [ undefined, $Harness ] } }
  "@harness-runtime/providers/claude-code": { CLAUDE_CODE_RELEASE: $Release, claudeCode: $Harness.create }
  "@harness-runtime/providers/codex": { CODEX_RELEASE: $Release, codex: $Harness.create }
  "@harness-runtime/providers/command":
    type CommandEntry: $CommandEntry
    command: { (): { "0": $CommandEntry, 1?: $HarnessOptions, returns: $Provider } }
  "@harness-runtime/providers/pi": { PI_RELEASE: $Release, pi: $Harness.create }
  "@harness-runtime/providers/remote":
    type RemoteOptions: $RemoteOptions
    remote: { (): { "0": $RemoteOptions, returns: { Promise<0>: $Provider } } }
  "@harness-runtime/providers/terminal":
    type TerminalOptions: $TerminalOptions
    terminal: { (): { 0?: $TerminalOptions, returns: $Provider } }
  "@harness-runtime/scripted-model":
    type RecordedRequest: $RecordedRequest
    SCRIPTED_USAGE: $RecordedRequest.usage
    type ScriptedModel: $ScriptedModel
    type ScriptedModelOptions: $ScriptedModelOptions
    type ServedUsage: $ServedUsage
    type Step: $Step
    script: { (): { ...?: $ScriptedModelOptions.defaultScript, returns: string } }
    startScriptedModel: { (): { 0?: $ScriptedModelOptions, returns: { Promise<0>: $ScriptedModel } } }
  "@harness-runtime/sdk":
    type Action: $Action
    type ActionResponse: $ActionResponse
    type ApprovalAction: $ApprovalAction
    type ApprovalDecision: $ApprovalDecision
    type Artifact: $Artifact
    type Candidate: $Candidate
    type Check: { command: string, maxAttempts?: number }
    type Client: $Client
    type ClientError: $ClientError
    ClientError:
      captureStackTrace: { (): { "0": object, 1?: Function, returns: void } }
      prepareStackTrace: $ProtocolError.prepareStackTrace
      stackTraceLimit: number
      new ():
        "0": [ "'CONNECTION_FAILED'", "'INVALID_REPLY'" ]
        "1": string
        2?: ErrorOptions
        returns: $ClientError
    type ClientOptions: $ClientOptions
    type CompareOptions: $CompareOptions
    type ComparisonRow: $ComparisonRow
    type ConditionalOptions: $ConditionalOptions
    type Config: $Config
    type Conversation: $Conversation
    type DownloadOptions: $DownloadOptions
    type Environment: $Environment
    type Execution: $Execution
    type ExecutionEvent: $ExecutionEvent33
    type FetchResult: $FetchResult
    type InputAction: $InputAction
    type Json: $Json
    type Policy: $Policy
    type PortConnection: { readable: ReadableStream, writable: WritableStream }
    type Profile: $Profile
    type ProtocolError: $ProtocolError
    ProtocolError: $ProtocolError2
    type PushRequest: $PushRequest
    type PushResult: $PushResult
    type RequestOptions: { signal?: AbortSignal }
    type Run: $Run
    type RunOptions: $RunOptions
    type RuntimeApi: $RuntimeApi
    type SaveEnvironmentRequest: $SaveEnvironmentRequest
    type SaveProfileRequest: $SaveProfileRequest
    type ServeToolsOptions: { pollMs?: number, signal?: AbortSignal }
    type Skill: $Skill
    type ToolAction: $ToolAction
    type ToolContext: $ToolContext
    type ToolDeclaration: { description?: string, inputSchema: unknown }
    type ToolDefinition:
      description?: string
      handler: { (): { "0": unknown, "1": $ToolContext, returns: unknown } }
      inputSchema: unknown
    type Tools: $Tools
    type UploadedFile: $UploadedFile
    type Workspace: $Workspace
    applyEvent: $applyEvent
    createClient: { (): { "0": $ClientOptions, returns: $Client } }
    cursorOf: $cursorOf
    defineTools: { (): { "0": $Tools, returns: $Tools } }
    describeTools: { (): { "0": $Tools, returns: $Task.config.tools } }
    foldEvents: $foldEvents
    isTerminalState: $isTerminalState
  "@harness-runtime/sdk/ag-ui":
    type AdapterOptions: $AdapterOptions
    type AgUiOptions: $AgUiOptions
    agUiResponse:
      ():
        "0": $RuntimeApi
        "1": unknown
        "2": $AgUiOptions
        returns: { Promise<0>: Response }
  "@harness-runtime/sdk/ai-sdk":
    type AdapterOptions: $AdapterOptions
    type AiSdkOptions: $AiSdkOptions
    aiSdkResponse:
      ():
        "0": $RuntimeApi
        "1": unknown
        "2": $AiSdkOptions
        returns: { Promise<0>: Response }
    aiSdkResumeResponse:
      ():
        "0": $RuntimeApi
        "1": { clientTools?: $AiSdkOptions.clientTools, conversationId: string }
        returns: { Promise<0>: Response }
    hasAllAnswers: { (): { "0": { messages: { Array<0>: unknown } }, returns: boolean } }
  "@harness-runtime/server":
    type Admission: $Admission
    type AppOptions: $AppOptions
    type Authenticate: $Authenticate
    type Call: $Call
    type Dialect: $Dialect
    type ListenOptions: { host?: string, port?: number }
    type Listener: $Listener
    type RouteHandler: $RouteHandler
    createApp: { (): { "0": $Runtime, 1?: $AppOptions, returns: Hono } }
    listen:
      ():
        "0":
          fetch:
            ():
              "0": Request
              "1":
                - { incoming: Http2ServerRequest, outgoing: Http2ServerResponse }
                - { incoming: IncomingMessage, outgoing: ServerResponse }
              returns: unknown
        1?: { host?: string, port?: number }
        returns: { Promise<0>: $Listener }
    loopbackOnly: { (): { 0?: { corsOrigins?: { Array<0>: string } }, returns: $Authenticate } }
    requireKey: { (): { "0": string, returns: $Authenticate } }
  "@harness-runtime/store-sql":
    type PostgresStoreOptions: $PostgresStoreOptions
    type SqliteStoreOptions: $SqliteStoreOptions
    backUpSqlite: $Store.deleteConversation
    copySqliteToPostgres:
      ():
        "0": { path: string, url: string }
        returns: { Promise<0>: { "[string]": number } }
    openPostgresStore: { (): { "0": $PostgresStoreOptions, returns: $StoreSuiteOptions.open() } }
    openSqliteStore: { (): { "0": $SqliteStoreOptions, returns: $StoreSuiteOptions.open() } }
  "@harness-runtime/uhp":
    type Uhp: $Uhp
    type UhpOptions: $UhpOptions
    createUhp: { (): { "0": $UhpOptions, returns: $Uhp } }
shapes:
  $AcpEntry:
    afterOpen?: { Array<0>: { method: string, params: $JsonObject } }
    args?: $AcpEntry.args
    asksAlways?: boolean
    capabilities?: $Provider.manifest.capabilities
    command: string
    defaultEffort?: string
    efforts?: $AcpEntry.efforts
    env?: { "[string]": string }
    files?: $AcpEntry.files
    id: string
    installHint?: string
    login?: $AcpEntry.login
    mcpInSession?: boolean
    mcpTransports?: $ServedTools.transports
    model?: string
    modelApis?: $ProviderSettings.modelApis
    name?: string
    readOnly?: { Array<0>: string }
    release?: $Release
    skills?: { folder: string, tool?: string }
    tools?: { "[string]": [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ] }
    versionArgs?: { Array<0>: string }
  $AcpEntry.args: { Array<0>: $RunSuiteOptions.only }
  $AcpEntry.efforts: { high?: string, low?: string, max?: string, medium?: string }
  $AcpEntry.files: { "[string]": [ string, $JsonObject ] }
  $AcpEntry.login:
    args: { Array<0>: string }
    env?: { "[string]": string }
    files: { Array<0>: string }
  $Action: [ $InputAction, $ToolAction, $ApprovalAction ]
  $ActionOptions: { description?: string, signal?: AbortSignal, title?: string }
  $ActionPage: { actions: { Array<0>: $Action }, nextCursor: [ "null", string ] }
  $ActionQuery:
    cursor?: string
    executionId?: string
    kind?: [ "'approval'", "'input'", "'tool'" ]
    limit?: number
    state?: [ "'pending'", "'responded'", "'withdrawn'" ]
  $ActionResponse:
    approved?: boolean
    error?: string
    input?: $Json
    metadata?: $JsonObject
    reason?: string
    remember?: $EventDraft(action.required).data.response.remember
    result?: $Json
    value?: $EventDraft(action.required).data.response.value
  $ActionSchema: { Schema<0>: $Action }
  $AdapterOptions:
    config?: $Config
    conversationId: string
    metadata?: $JsonObject
    profileId?: string
    providerId?: string
    requiredCapabilities?: { Array<0>: string }
  $Admission:
    admin: boolean
    id?: string
    onLapse?: { (): { "0": { (): { returns: void } }, returns: { (): { returns: void } } } }
    review?: { (): { "0": $Call, returns: [ $Call, { Promise<0>: $Call } ] } }
    tenant: string
  $AgUiOptions:
    clientTools?: { Array<0>: string }
    config?: $Config
    conversationId: string
    metadata?: $JsonObject
    profileId?: string
    providerId?: string
    requiredCapabilities?: { Array<0>: string }
  $AgentOptions:
    contextWindow?: number
    endpoint?: $ModelEndpoint
    env?: { "[string]": string }
    id?: string
    model?: string
  $AiSdkOptions:
    clientTools?: $AiSdkOptions.clientTools
    config?: $Config
    conversationId: string
    metadata?: $JsonObject
    profileId?: string
    providerId?: string
    requiredCapabilities?: { Array<0>: string }
  $AiSdkOptions.clientTools: { "[string]": { description?: string, inputSchema: $ToolSchema } }
  $Answers: { "[string]": { Array<0>: string } }
  $AppOptions:
    authenticate?: $Authenticate
    corsOrigins?: { Array<0>: string }
    dialects?: { Array<0>: $Dialect }
    handlers?: $Deployment.handlers
    keepAliveMs?: number
    pages?: { (): { "0": Request, returns: { Promise<0>: [ undefined, Response ] } } }
  $AppendOptions:
    documentsFor?: { (): { "0": $Appended, returns: { Array<0>: $StoredDocument } } }
    ifState?: $ExecutionState
  $Appended: { events: $Appended.events, execution: $Execution }
  $Appended.events: { Array<0>: $ExecutionEvent }
  $Approval:
    - { approved: "true", input?: $Json }
    - { approved: "false", reason: string }
  $ApprovalAction:
    createdAt: string
    description?: string
    executionId: string
    id: string
    kind: "'approval'"
    payload: $ToolCall
    resolvedAt?: string
    response?: $ActionResponse
    state: [ "'pending'", "'responded'", "'withdrawn'" ]
    suggestedRule?: $Rule
    title: string
  $ApprovalDecision:
    approved: boolean
    input?: $Json
    reason?: string
    remember?: $EventDraft(action.required).data.response.remember
  $ApprovalOptions:
    description?: string
    edit?:
      ():
        "0": $Json
        returns:
          - "null"
          - string
          - number
          - boolean
          - $Task.config.fallbacks.options[]
          - { Promise<0>: $Json }
          - $JsonObject
    onlyDelegates?: boolean
    signal?: AbortSignal
    title?: string
  $Artifact:
    createdAt: string
    executionId: string
    id: string
    mediaType: string
    metadata: $JsonObject
    name: string
    uri?: string
  $ArtifactPage: { artifacts: $Store.listArtifacts().artifacts, nextCursor: [ "null", string ] }
  $ArtifactSchema: { Schema<0>: $Artifact }
  $AuditChange:
    branch?: string
    caller?: { admin: boolean, id?: string, tenant: string }
    change: [ "'fetched'", "'pushed'", "'rewound'", "'rule_revoked'", "'steered'", "'updated'" ]
    commit?: string
    conversationId: string
    executionId?: string
    fields?: { Array<0>: [ "'metadata'", "'title'" ] }
    gitCredentials?: string
    id: string
    inputId?: string
    ruleId?: string
    time: string
    undo?: number
  $AuditChangePage: { changes: { Array<0>: $AuditChange }, nextCursor: [ "null", string ] }
  $AuditPage: { nextCursor: [ "null", string ], records: { Array<0>: $AuditRecord } }
  $AuditQuery: { actionId?: string, cursor?: string, limit?: number, tenant?: string }
  $AuditRecord:
    actionId: string
    caller?: { admin: boolean, id?: string, tenant: string }
    conversationId: string
    decision: [ "'answered'", "'approved'", "'denied'", "'withdrawn'" ]
    edited?: "true"
    executionId: string
    reason?: string
    remembered?: number
    time: string
    toolAnswer?: [ "'error'", "'result'" ]
  $Authenticate:
    ():
      "0": Request
      "1": $Route
      returns:
        - string
        - $Admission
        - { Promise<0>: [ string, $Admission ] }
  $Awaitable:
    - boolean
    - $ApprovalDecision
    - { Promise<0>: [ boolean, $ApprovalDecision ] }
  $Awaitable2:
    - undefined
    - string
    - { Array<0>: string }
    - Promise<0>:
        - undefined
        - string
        - { Array<0>: string }
        - $EventDraft(action.required).data.response.value2
    - $EventDraft(action.required).data.response.value2
  $BlobOptions:
    - { directory: string }
    - { s3: $S3Options }
  $BrowserToken:
    conversationId: string
    expiresAt: string
    id: string
    profileId?: string
    scopes: $BrowserToken.scopes
    token: string
  $BrowserToken.scopes: { Array<0>: [ "'answer'", "'read'", "'respond'", "'send'" ] }
  $Call:
    body: unknown
    caller: { admin: boolean, id?: string, tenant: string }
    parameters: { "[string]": string }
    query: unknown
    request: Request
    runtime: $TenantRuntime
    stream:
      ():
        "0": { (): { "0": AbortSignal, returns: { AsyncIterable<0>: string } } }
        returns: Response
  $Candidate:
    config?: $Config
    label?: string
    profileId?: string
    providerId?: string
  $Capabilities: { providers: $CaseContext.runtime.providers }
  $Case:
    name: string
    rules: { Array<0>: string }
    run: { (): { "0": $CaseContext, returns: { Promise<0>: void } } }
    skip?: { (): { "0": $CaseContext, returns: [ undefined, string ] } }
  $CaseContext:
    defer: $CaseContext.defer
    signal: AbortSignal
    waitingFor: { (): { "0": string, returns: void } }
  $CaseContext.defer: { (): { "0": { (): { returns: unknown } }, returns: void } }
  $CaseContext.runtime.providers: { Array<0>: $Manifest }
  $CaseContext2:
    defer: $CaseContext.defer
    driver: $ProviderDriver
    host?: $Host
    model?: $ProviderSuiteOptions.model
    provider: $Provider
    signal: AbortSignal
    waitingFor: { (): { "0": string, returns: void } }
  $CaseContext3:
    defer: $CaseContext.defer
    endpointId?: string
    endpointProviderId?: string
    environmentId?: string
    failingEndpointId?: string
    failingEnvironmentId?: string
    gitUrl?: string
    otherTenantApiKey?: string
    runtime: $RuntimeInfo
    signal: AbortSignal
    target: $Target
    waitingFor: { (): { "0": string, returns: void } }
  $CaseContext4:
    defer: $CaseContext.defer
    open: $StoreSuiteOptions.open
    signal: AbortSignal
    waitingFor: { (): { "0": string, returns: void } }
  $CaseResult:
    - durationMs: number
      name: string
      rules: { Array<0>: string }
      status: "'passed'"
    - durationMs: number
      name: string
      reason: string
      rules: { Array<0>: string }
      status: "'skipped'"
    - durationMs: number
      expected: string
      name: string
      rules: { Array<0>: string }
      seen: string
      status: "'failed'"
  $Client:
    cancelExecution:
      ():
        "0": string
        1?: { reason?: string }
        2?: { signal?: AbortSignal }
        returns: $Store.append()
    compare:
      (): { "0": $CompareOptions, returns: { Promise<0>: { Array<0>: $ComparisonRow } } }
    connectToPort:
      ():
        "0": string
        "1": number
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: { readable: ReadableStream, writable: WritableStream } }
    createConversation:
      ():
        0?: $CreateConversationRequest
        1?: { signal?: AbortSignal }
        returns: $Store.createConversation()
    createEndpoint:
      ():
        "0": $SaveEndpointRequest
        1?: { signal?: AbortSignal }
        returns: $Client.createEndpoint()
    createKey:
      ():
        "0": { admin?: boolean, name: string, tenant?: string }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $CreatedKey }
    createProfile:
      ():
        "0": $Client.createProfile(0)
        1?: { signal?: AbortSignal }
        returns: $Client.createProfile()
    createSignInLink:
      (): { 0?: { signal?: AbortSignal }, returns: $Deployment.createOperatorLink() }
    createToken:
      ():
        "0": string
        "1": $CreateTokenRequest
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: $BrowserToken }
    createWebhook:
      ():
        "0": $CreateWebhookRequest
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $CreatedWebhook }
    deleteConversation:
      (): { "0": string, 1?: { signal?: AbortSignal }, returns: { Promise<0>: void } }
    deleteEndpoint: $Client.deleteEndpoint
    deleteEnvironment: $Client.deleteEnvironment
    deleteFile: $Client.deleteEndpoint
    deleteProfile: $Client.deleteEnvironment
    deleteRule:
      ():
        "0": string
        "1": string
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: void }
    deleteTenant: $Client.deleteEndpoint
    deleteWebhook: $Client.deleteEndpoint
    downloadArchive: $Client.downloadArchive
    downloadArtifact:
      ():
        "0":
          - { executionId: string, name: string }
          - $Artifact
        1?: $DownloadOptions
        returns: { Promise<0>: Response }
    downloadConversationPatch: $Client.downloadArchive
    downloadPatch: $Client.downloadArchive
    downloadUsage:
      ():
        0?: $Client.downloadUsage(0)
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: Response }
    downloadWorkspaceFile:
      ():
        "0": string
        "1": string
        2?: $DownloadOptions
        returns: { Promise<0>: Response }
    eraseTenant: $Client.eraseTenant
    fetchConversation:
      ():
        "0": string
        "1": $FetchRequest
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: $FetchResult }
    forkConversation:
      ():
        "0": string
        1?: { executionId?: string, idempotencyKey?: string }
        2?: { signal?: AbortSignal }
        returns: $Store.createConversation()
    getCapabilities:
      (): { 0?: { signal?: AbortSignal }, returns: $TenantRuntime.getCapabilities() }
    getConversation:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $Store.createConversation()
    getEndpoint:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $Client.createEndpoint()
    getEnvironment:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $Client.getEnvironment()
    getErasure: $Client.eraseTenant
    getExecution: { (): { "0": string, 1?: { signal?: AbortSignal }, returns: $Store.append() } }
    getMetrics: { (): { 0?: { signal?: AbortSignal }, returns: { Promise<0>: Response } } }
    getProfile:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $Client.createProfile()
    getProvider:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $TenantRuntime.getProvider()
    getReadiness:
      (): { 0?: { signal?: AbortSignal }, returns: { Promise<0>: { status: "'ready'" } } }
    getRuntime: { (): { 0?: { signal?: AbortSignal }, returns: $TenantRuntime.getRuntime() } }
    getSignIn: { (): { 0?: { signal?: AbortSignal }, returns: { Promise<0>: $SignInStatus } } }
    getStorage:
      ():
        0?: { tenant?: string }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $StorageReport }
    getTenant:
      (): { "0": string, 1?: { signal?: AbortSignal }, returns: $Client.getTenant() }
    getUsage:
      ():
        0?: $Client.downloadUsage(0)
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $UsageReport }
    getWebhook:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $Webhook }
    holdSession:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: { ended: { Promise<0>: void } } }
    killConversation:
      ():
        "0": string
        "1": { reason?: string }
        2?: { signal?: AbortSignal }
        returns: $TenantRuntime.killConversation()
    listActions:
      ():
        0?: $ActionQuery
        1?: { signal?: AbortSignal }
        returns: $Store.listActions()
    listArtifacts:
      ():
        "0": string
        1?: { cursor?: string, limit?: number }
        2?: { signal?: AbortSignal }
        returns: $Store.listArtifacts()
    listAuditChanges:
      ():
        0?: { cursor?: string, limit?: number, tenant?: string }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $AuditChangePage }
    listAuditRecords:
      ():
        0?: $AuditQuery
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $AuditPage }
    listConversationEvents:
      ():
        "0": string
        1?: { after?: string, limit?: number }
        2?: { signal?: AbortSignal }
        returns: $TenantRuntime.listConversationEvents()
    listConversations:
      ():
        0?: $ConversationQuery
        1?: { signal?: AbortSignal }
        returns: $Store.listConversations()
    listEndpointModels:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $ModelPage }
    listEndpoints:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $EndpointPage }
    listEnvironments:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $EnvironmentPage }
    listErasures:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $DEPLOYMENT_ROUTES.listErasures.reply }
    listEvents:
      ():
        "0": string
        1?: { after?: number, limit?: number }
        2?: { signal?: AbortSignal }
        returns: $TenantRuntime.listEvents()
    listExecutions:
      ():
        0?: $ExecutionQuery
        1?: { signal?: AbortSignal }
        returns: $Store.listExecutions()
    listKeys:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $DEPLOYMENT_ROUTES.listKeys.reply }
    listProfiles:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $ProfilePage }
    listRules:
      ():
        "0": string
        1?: { signal?: AbortSignal }
        returns: $TenantRuntime.listRules()
    listTenants:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $DEPLOYMENT_ROUTES.listTenants.reply }
    listWebhookDeliveries:
      ():
        "0": string
        1?: $WebhookDeliveryQuery
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: $WebhookDeliveryPage }
    listWebhooks:
      ():
        0?: { cursor?: string, limit?: number }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: $WebhookPage }
    listWorkspace:
      ():
        "0": string
        1?: { cursor?: string, limit?: number }
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: $WorkspacePage }
    pushConversation:
      ():
        "0": string
        "1": $PushRequest
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: $PushResult }
    releaseEndpoint: $Client.deleteEndpoint
    respondToAction:
      ():
        "0": string
        "1": string
        "2": $ActionResponse
        3?: { signal?: AbortSignal }
        returns: $Store.append()
    revokeKey: $Client.deleteEndpoint
    rewindConversation:
      ():
        "0": string
        "1": { executionId?: string, undo?: number }
        2?: { signal?: AbortSignal }
        returns: $Store.createConversation()
    run: { (): { "0": $RunOptions, returns: $Run } }
    saveEndpoint:
      ():
        "0": string
        "1": $SaveEndpointRequest
        2?: { signal?: AbortSignal }
        returns: $Client.createEndpoint()
    saveEnvironment:
      ():
        "0": string
        "1": $SaveEnvironmentRequest
        2?: $ConditionalOptions
        returns: $Client.getEnvironment()
    saveProfile:
      ():
        "0": string
        "1": $Client.createProfile(0)
        2?: $ConditionalOptions
        returns: $Client.createProfile()
    saveTenant: $Client.saveTenant
    sendToConnection:
      ():
        "0": string
        "1": { data?: string, end?: boolean }
        2?: { signal?: AbortSignal }
        returns: { Promise<0>: undefined }
    serveTools:
      ():
        "0": $Tools
        1?: { pollMs?: number, signal?: AbortSignal }
        returns: { Promise<0>: void }
    signIn:
      ():
        "0": { secret: string }
        1?: { signal?: AbortSignal }
        returns: { Promise<0>: { expiresAt: string, pageKey: string } }
    signOut: { (): { 0?: { signal?: AbortSignal }, returns: { Promise<0>: undefined } } }
    startExecution:
      ():
        "0": $StartExecutionRequest
        1?: { signal?: AbortSignal }
        returns: $Store.append()
    steerExecution:
      ():
        "0": string
        "1": $SteerExecutionRequest
        2?: { signal?: AbortSignal }
        returns: $Store.append()
    streamConversationEvents: $TenantRuntime.streamConversationEvents
    streamEvents: $TenantRuntime.streamEvents
    updateConversation:
      ():
        "0": string
        "1": $UpdateConversationRequest
        2?: { signal?: AbortSignal }
        returns: $Store.createConversation()
    updateTenant: $Client.saveTenant
    uploadFile:
      ():
        "0": Blob
        1?: { name?: string, signal?: AbortSignal }
        returns: { Promise<0>: $UploadedFile }
  $Client.createEndpoint(): { Promise<0>: $Endpoint }
  $Client.createProfile(): { Promise<0>: $Profile }
  $Client.createProfile(0):
    config?:
      check?: { command: string, maxAttempts?: number }
      effort?: [ "'high'", "'low'", "'max'", "'medium'" ]
      endpoint?: string
      fallbacks?: $Task.config.fallbacks
      instructions?: string
      limits?: $Task.config.limits
      mcpServers?: { "[string]": unknown }
      mode?: "'plan'"
      model?: string
      options?: $JsonObject
      outputSchema?: $JsonObject
      policy?: $Policy
      recovery?: [ "'always'", "'never'", "'safe'" ]
      skills?: $Task.config.skills
      tools?: $Task.config.tools
      trustWorkspace?: boolean
    environmentId?: string
    metadata?: $JsonObject
    name?: string
    providerId: string
  $Client.deleteEndpoint:
    ():
      "0": string
      1?: { signal?: AbortSignal }
      returns: { Promise<0>: undefined }
  $Client.deleteEnvironment:
    (): { "0": string, 1?: $ConditionalOptions, returns: { Promise<0>: undefined } }
  $Client.downloadArchive:
    ():
      "0": string
      1?: { signal?: AbortSignal }
      returns: { Promise<0>: Response }
  $Client.downloadUsage(0):
    conversationId?: string
    executionId?: string
    from?: string
    groupBy?: string
    paidBy?: [ "'operator'", "'tenant'" ]
    tenant?: string
    to?: string
  $Client.eraseTenant:
    ():
      "0": string
      1?: { signal?: AbortSignal }
      returns: { Promise<0>: $Erasure }
  $Client.getEnvironment(): { Promise<0>: $Environment }
  $Client.getTenant(): { Promise<0>: $Tenant }
  $Client.saveTenant:
    ():
      "0": string
      "1": $TenantSettings
      2?: { signal?: AbortSignal }
      returns: $Client.getTenant()
  $ClientError:
    cause?: unknown
    code: [ "'CONNECTION_FAILED'", "'INVALID_REPLY'" ]
    message: string
    name: "'ClientError'"
    stack?: string
  $ClientOptions:
    apiKey?: string
    baseUrl: string
    fetch?: $ServerSuiteOptions.fetch
    headers?: { "[string]": string }
    maxRetries?: number
    reconnectMs?: number
    timeoutMs?: number
  $Command:
    args?: { Array<0>: string }
    command: string
    env?: { "[string]": string }
    helpers?: $Command.helpers
    readOnly?: { Array<0>: string }
    reads?: { Array<0>: string }
  $Command.helpers:
    Array<0>:
      args?: { Array<0>: string }
      command: string
      cwd?: string
      env?: { "[string]": string }
      helpers?: $Command.helpers
      readOnly?: { Array<0>: string }
      reads?: { Array<0>: string }
  $CommandEntry:
    args?: $AcpEntry.args
    capabilities?: $Provider.manifest.capabilities
    command: string
    commandCharacters?: string
    defaultEffort?: string
    efforts?: $AcpEntry.efforts
    env?: { "[string]": string }
    files?: $AcpEntry.files
    id: string
    installHint?: string
    lines?:
      Array<0>:
        fields?: { "[string]": string }
        type: [ "'error'", "'ignore'", "'notice'", "'reasoning'", "'text'", "'tool'", "'usage'" ]
        when?: { "[string]": [ string, number, boolean ] }
    login?: $AcpEntry.login
    mcpTransports?: $ServedTools.transports
    model?: string
    modelApis?: $ProviderSettings.modelApis
    name?: string
    output?: [ "'jsonl'", "'text'" ]
    readOnly?: { Array<0>: string }
    release?: $Release
    skills?: { folder: string, tool?: string }
    versionArgs?: { Array<0>: string }
  $CommandResult:
    exitCode: [ "null", number ]
    signal: [ "null", string ]
    stderrTail: string
    stdout: string
  $CompareOptions:
    candidates: { Array<0>: $Candidate }
    config?: $Config
    conversationId?: string
    environmentId?: string
    executionId?: string
    input: $Input
    metadata?: $JsonObject
    onApproval?:
      ():
        "0": $ApprovalAction
        "1": { label: string, signal: AbortSignal }
        returns: $Awaitable
    onEvent?: { (): { "0": $ExecutionEvent, "1": { label: string }, returns: unknown } }
    onInput?:
      ():
        "0": $InputAction
        "1": { label: string, signal: AbortSignal }
        returns: $Awaitable2
    requiredCapabilities?: { Array<0>: string }
    signal?: AbortSignal
    tools?: $Tools
    workspace?: $Workspace
  $ComparisonRow:
    artifacts: $Store.listArtifacts().artifacts
    changedFiles?: number
    cheapest?: "true"
    check?: { attempts: number, passed: boolean }
    costUsd?: number
    durationMs?: number
    error?: { code?: string, message: string }
    execution?: $Execution
    inputTokens?: number
    label: string
    outcome: [ "'cancelled'", "'failed'", "'refused'", "'succeeded'", "'unknown'" ]
    outputTokens?: number
    toolCalls?: number
  $ConditionalOptions: { ifUpdatedAt?: [ "null", string ], signal?: AbortSignal }
  $Config:
    check?: { command: string, maxAttempts?: number }
    effort?: [ "'high'", "'low'", "'max'", "'medium'" ]
    endpoint?: string
    fallbacks?: $Task.config.fallbacks
    instructions?: string
    limits?: $Task.config.limits
    mcpServers?:
      "[string]":
        - { "[string]": never }
        - { headers?: { "[string]": string }, type?: [ "'http'", "'sse'" ], url: string }
        - args?: { Array<0>: string }
          command: string
          cwd?: string
          env?: { "[string]": string }
          type?: "'stdio'"
    mode?: "'plan'"
    model?: string
    options?: $JsonObject
    outputSchema?: $JsonObject
    policy?: $Policy
    recovery?: [ "'always'", "'never'", "'safe'" ]
    skills?: $Task.config.skills
    tools?: $Task.config.tools
    trustWorkspace?: boolean
  $Context:
    deleteValue: { (): { "0": symbol, returns: $Context } }
    getValue: { (): { "0": symbol, returns: unknown } }
    setValue: { (): { "0": symbol, "1": unknown, returns: $Context } }
  $Conversation:
    createdAt: string
    environmentId?: string
    forkedFrom?: { conversationId: string, executionId?: string }
    git?: { baseCommit?: string, ref?: string, url: string }
    id: string
    lastExecution?: $Store.createConversation(1).lastExecution
    metadata: $JsonObject
    rewinds?: number
    title?: string
    updatedAt?: string
  $ConversationEventPage: { events: $Appended.events, nextCursor: string }
  $ConversationPage: { conversations: { Array<0>: $Conversation }, nextCursor: [ "null", string ] }
  $ConversationQuery:
    cursor?: string
    limit?: number
    metadata?: { "[string]": string }
    order?: [ "'created'", "'updated'" ]
    q?: string
  $ConversationSchema: { Schema<0>: $Conversation }
  $CreateConversationRequest:
    environmentId?: string
    idempotencyKey?: string
    metadata?: $JsonObject
    title?: string
    workspace?: $Workspace
  $CreateTokenRequest: { profileId?: string, scopes: $BrowserToken.scopes, ttlSeconds: number }
  $CreateWebhookRequest: { events?: $CreateWebhookRequest.events, url: string }
  $CreateWebhookRequest.events: { Array<0>: $CreateWebhookRequest.events2 }
  $CreateWebhookRequest.events2: [ "'action.required'", "'run.cancelled'", "'run.completed'", "'run.failed'", "'tool.required'" ]
  $CreatedKey:
    admin: boolean
    createdAt: string
    id: string
    name: string
    revokedAt?: string
    secret: string
    tenant: string
  $CreatedWebhook:
    createdAt: string
    events: $CreateWebhookRequest.events
    id: string
    secret: string
    url: string
  $DEPLOYMENT_ROUTES.createEndpoint:
    body: { Schema<0>: $SaveEndpointRequest }
    description: string
    errors: { Array<0>: [ "'FORBIDDEN'", "'INVALID_STATE'" ] }
    method: string
    path: string
    reply: $DEPLOYMENT_ROUTES.createEndpoint.reply
    status: number
    summary: string
    tag: string
  $DEPLOYMENT_ROUTES.createEndpoint.reply: { Schema<0>: $Endpoint }
  $DEPLOYMENT_ROUTES.createProfile:
    body: { Schema<0>: $SaveProfileRequest }
    description: string
    errors:
      Array<0>: [ "'NOT_FOUND'", "'PROVIDER_NOT_FOUND'", "'STORAGE_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'" ]
    method: string
    path: string
    reply: $DEPLOYMENT_ROUTES.createProfile.reply
    status: number
    summary: string
    tag: string
    versioned: boolean
  $DEPLOYMENT_ROUTES.createProfile.reply: { Schema<0>: $Profile }
  $DEPLOYMENT_ROUTES.deleteTenant:
    admin: boolean
    description: string
    errors: { Array<0>: "'NOT_FOUND'" }
    method: string
    path: string
    status: number
    summary: string
    tag: string
  $DEPLOYMENT_ROUTES.downloadArchive:
    description: string
    download: { mediaType: string }
    errors: { Array<0>: [ "'NOT_FOUND'", "'INVALID_STATE'" ] }
    method: string
    path: string
    status: number
    summary: string
    tag: string
  $DEPLOYMENT_ROUTES.eraseTenant.reply: { Schema<0>: $Erasure }
  $DEPLOYMENT_ROUTES.getEnvironment.reply: { Schema<0>: $Environment }
  $DEPLOYMENT_ROUTES.getTenant.reply: { Schema<0>: $Tenant }
  $DEPLOYMENT_ROUTES.listErasures.reply: { erasures: { Array<0>: $Erasure }, nextCursor: [ "null", string ] }
  $DEPLOYMENT_ROUTES.listKeys.reply: { keys: { Array<0>: $Key }, nextCursor: [ "null", string ] }
  $DEPLOYMENT_ROUTES.listTenants.reply: { nextCursor: [ "null", string ], tenants: { Array<0>: $Tenant } }
  $DEPLOYMENT_ROUTES.saveTenant:
    admin: boolean
    body: $DEPLOYMENT_ROUTES.saveTenant.body
    description: string
    errors: { Array<0>: "'INVALID_STATE'" }
    method: string
    path: string
    reply: $DEPLOYMENT_ROUTES.getTenant.reply
    status: number
    summary: string
    tag: string
  $DEPLOYMENT_ROUTES.saveTenant.body: { Schema<0>: $TenantSettings }
  $Deployment:
    authenticate: $Authenticate
    createOperatorLink: { (): { returns: $Deployment.createOperatorLink() } }
    handlers: $Deployment.handlers
    profiles: $ProfileLibrary
    runtime: $Runtime
    store: $Store
  $Deployment.createOperatorLink(): { Promise<0>: { expiresAt: string, path: string, secret: string } }
  $Deployment.handlers: { Array<0>: $RouteHandler }
  $DeploymentOptions:
    adminKey?: string
    allowUnsandboxed?: boolean
    authenticate?: $Authenticate
    bindings?: { "[string]": string }
    blobs?: $BlobOptions
    dataDir: string
    encryptionKey: string
    endpoints?: { "[string]": $EndpointSettings }
    gitCredentials?: { "[string]": { password: string, url: string, username: string } }
    gitHosts?: { Array<0>: string }
    grants?: { "[string]": $Grant }
    host: $LocalHost
    limits?: $RuntimeOptions.limits
    logger?: $Logger
    maxUploadBytes?: number
    newEncryptionKey?: string
    prices?: { "[string]": $Price }
    privateEndpointHosts?: { Array<0>: string }
    providers: $RuntimeOptions.providers
    retentionMs?: number
    role?: [ "'all'", "'api'" ]
    roots?: { Array<0>: string }
    sharedEndpoints?: { Array<0>: string }
    store: $Store
    tenantDefaults?: $TenantSettings
    tracer?:
      startActiveSpan:
        (): { "0": string, "1": $F, returns: unknown }
        () 2: { "0": string, "1": $SpanOptions, "2": $F, returns: unknown }
        () 3: { "0": string, "1": $SpanOptions, "2": $Context, "3": $F, returns: unknown }
      startSpan: { (): { "0": string, 1?: $SpanOptions, 2?: $Context, returns: $Span } }
    webhooks?: $WebhookOptions
  $DeploymentOptions.tenantDefaults.budget:
    maxCostUsd?: number
    maxTokens?: number
    period?: [ "'day'", "'month'", "'total'" ]
  $DeploymentOptions.tenantDefaults.limits:
    concurrency?: number
    maxQueued?: number
    requestsPerMinute?: number
    storageMb?: number
  $Dialect:
    basePath: string
    headers: { "[string]": { (): { "0": Request, returns: string } } }
    refusalOf: { (): { "0": $ProtocolError, "1": Request, returns: unknown } }
  $DocumentChange:
    change: { (): { "0": $Store.getDocument()2, returns: $Json } }
    collection: string
    conversationId?: string
    id: string
    tenant: string
  $DocumentListener: { (): { 0?: { id: string, tenant: string }, returns: void } }
  $DownloadOptions: { range?: { end?: number, start: number }, signal?: AbortSignal }
  $EVENT_TYPES.output.reasoning.delta:
    data: { Schema<0>: $ProviderEvent(output.reasoning.delta).data }
    meaning: string
  $EVENT_TYPES.run.cancelled: { data: $EVENT_TYPES.run.cancelled.data, meaning: string }
  $EVENT_TYPES.run.cancelled.data: { Schema<0>: { reason?: string } }
  $EVENT_TYPES.run.resumed: { data: { Schema<0>: { "[string]": never } }, meaning: string }
  $EffectiveConfig:
    check?: { command: string, maxAttempts?: number }
    effort?: [ "'high'", "'low'", "'max'", "'medium'" ]
    endpoint?: string
    environmentId?: string
    fallbacks?: $Task.config.fallbacks
    instructions?: string
    limits?: $Task.config.limits
    mcpServers?: { "[string]": { command?: string, type: string, url?: string } }
    mode?: "'plan'"
    model?: string
    options?: $JsonObject
    outputSchema?: $JsonObject
    policy?: $Policy
    profileId?: string
    recovery?: [ "'always'", "'never'", "'safe'" ]
    skills?: { Array<0>: { name: string } }
    tools?: $Task.config.tools
    trustWorkspace?: boolean
  $Endpoint:
    api: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    baseUrl: string
    createdAt?: string
    hasApiKey: boolean
    headerNames?: { Array<0>: string }
    id: string
    name?: string
    providers?: { Array<0>: string }
    source: [ "'config'", "'environment'", "'saved'" ]
    tenant?: string
    updatedAt?: string
  $EndpointPage:
    endpoints: { Array<0>: $Endpoint }
    nextCursor: [ "null", string ]
    shared?:
      Array<0>:
        api: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
        id: string
        name?: string
        providers?: { Array<0>: string }
  $EndpointSettings:
    api: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    apiKey?: string
    baseUrl?: string
    headers?: { "[string]": string }
  $Environment:
    createdAt: string
    env: { "[string]": string }
    id: string
    network?: $SandboxOptions.network
    secretNames: { Array<0>: string }
    setup: { Array<0>: string }
    updatedAt: string
  $EnvironmentPage: { environments: { Array<0>: $Environment }, nextCursor: [ "null", string ] }
  $Erasure:
    caller?: { admin: boolean, id?: string, tenant: string }
    erasedAt?: string
    id: string
    problem?: string
    requestedAt: string
    spent?: { costUsd: number, tokens: number }
    state: [ "'erased'", "'erasing'" ]
    tenant: string
  $EventData:
    - { "[string]": never }
    - $Submission
    - $InputAction
    - $ToolAction
    - $Usage
    - $Artifact
    - $EventDraft(run.rerouted).data
    - $EventDraft(run.suspended).data
    - { reason?: string }
    - $TurnResult
    - $EventDraft(run.failed).data
    - $EventDraft(input.received).data
    - { inputId: string }
    - { command: string, step: number }
    - { step: number, text: string }
    - $EventDraft(setup.completed).data
    - $EventDraft(check.started).data
    - $EventDraft(check.completed).data
    - $ProviderEvent(output.reasoning.delta).data
    - $EventDraft(output.text.done).data
    - $ProviderEvent(tool.started).data
    - { callId: string, parentCallId?: string, text: string }
    - $ProviderEvent(tool.completed).data
    - $ProviderEvent(plan.updated).data
    - $EventDraft(action.responded).data
    - { actionId: string, reason: string }
    - { code: string, message: string }
    - $ProviderEvent(provider.event).data
    - $ApprovalAction
  $EventDraft(action.required).data.response.remember: { Array<0>: $Rule }
  $EventDraft(action.required).data.response.value:
    - string
    - { Array<0>: string }
    - $EventDraft(action.required).data.response.value2
  $EventDraft(action.required).data.response.value2: { "[string]": $RunSuiteOptions.only }
  $EventDraft(action.responded).data:
    actionId: string
    approved?: boolean
    error?: string
    input?: $Json
    metadata?: $JsonObject
    reason?: string
    remember?: $EventDraft(action.required).data.response.remember
    result?: $Json
    value?: $EventDraft(action.required).data.response.value
  $EventDraft(check.completed).data:
    attempt: number
    exitCode: [ "null", number ]
    output: string
    passed: boolean
    truncated?: boolean
  $EventDraft(check.started).data: { attempt: number, result?: $Json }
  $EventDraft(input.received).data: { input: $Input, inputId: string }
  $EventDraft(output.text.done).data:
    continues?: boolean
    messageId: string
    parentCallId?: string
    text: string
    truncated?: boolean
  $EventDraft(run.failed).data: { error: $ExecutionError }
  $EventDraft(run.rerouted).data:
    endpoint?: string
    error: $ExecutionError
    fallback?: number
    model?: string
    providerId: string
  $EventDraft(run.suspended).data: { actionIds: { Array<0>: string }, reason: string }
  $EventDraft(setup.completed).data: { exitCode: [ "null", number ], step: number }
  $EventPage: { events: $Appended.events, nextCursor: number }
  $EventSchema: [ $UnknownEvent, $ExecutionEvent2, $ExecutionEvent3, $ExecutionEvent4, $ExecutionEvent5, $ExecutionEvent6, $ExecutionEvent7, $ExecutionEvent8, $ExecutionEvent9, $ExecutionEvent10, $ExecutionEvent11, $ExecutionEvent12, $ExecutionEvent13, $ExecutionEvent14, $ExecutionEvent15, $ExecutionEvent16, $ExecutionEvent17, $ExecutionEvent18, $ExecutionEvent19, $ExecutionEvent20, $ExecutionEvent21, $ExecutionEvent22, $ExecutionEvent23, $ExecutionEvent24, $ExecutionEvent25, $ExecutionEvent26, $ExecutionEvent27, $ExecutionEvent28, $ExecutionEvent29, $ExecutionEvent30, $ExecutionEvent31, $ExecutionEvent32 ]
  $EventType: [ "'action.required'", "'action.responded'", "'action.withdrawn'", "'artifact.created'", "'check.completed'", "'check.started'", "'input.delivered'", "'input.received'", "'notice'", "'output.reasoning.delta'", "'output.text.delta'", "'output.text.done'", "'plan.updated'", "'provider.event'", "'run.cancelled'", "'run.cancelling'", "'run.completed'", "'run.failed'", "'run.queued'", "'run.rerouted'", "'run.resumed'", "'run.started'", "'run.starting'", "'run.suspended'", "'setup.completed'", "'setup.output.delta'", "'setup.started'", "'tool.completed'", "'tool.output.delta'", "'tool.started'", "'usage.updated'" ]
  $Execution:
    check?: { attempts: number, passed: boolean }
    conversationId: string
    createdAt: string
    effectiveConfig: $EffectiveConfig
    endedAt?: string
    error?: $ExecutionError
    fallback?: number
    finalOutput?: string
    finalOutputTruncated?: boolean
    id: string
    input: $Input
    lastSequence: number
    metadata: $JsonObject
    pendingActions: { Array<0>: { id: string, kind: [ "'approval'", "'input'", "'tool'" ] } }
    providerId: string
    requiredCapabilities: { Array<0>: string }
    result?: $Json
    rewoundAt?: string
    startedAt?: string
    state: $ExecutionState
    steers?: { Array<0>: { delivered: boolean, inputId: string, sequence: number } }
    updatedAt: string
    usage?: $Usage
  $ExecutionError:
    code: string
    details?: $JsonObject
    message: string
    retryable: boolean
  $ExecutionErrorCode: [ "'CHECK_FAILED'", "'CONTEXT_EXCEEDED'", "'INTERRUPTED'", "'LIMIT_EXCEEDED'", "'MODEL_AUTH'", "'MODEL_NO_CREDIT'", "'MODEL_RATE_LIMITED'", "'MODEL_REFUSED'", "'MODEL_REJECTED'", "'MODEL_UNAVAILABLE'", "'OUTPUT_INVALID'", "'OUTPUT_TRUNCATED'", "'PROVIDER_ERROR'", "'PROVIDER_UNAVAILABLE'", "'SETUP_FAILED'" ]
  $ExecutionEvent: [ $ExecutionEvent2, $ExecutionEvent3, $ExecutionEvent4, $ExecutionEvent5, $ExecutionEvent6, $ExecutionEvent7, $ExecutionEvent8, $ExecutionEvent9, $ExecutionEvent10, $ExecutionEvent11, $ExecutionEvent12, $ExecutionEvent13, $ExecutionEvent14, $ExecutionEvent15, $ExecutionEvent16, $ExecutionEvent17, $ExecutionEvent18, $ExecutionEvent19, $ExecutionEvent20, $ExecutionEvent21, $ExecutionEvent22, $ExecutionEvent23, $ExecutionEvent24, $ExecutionEvent25, $ExecutionEvent26, $ExecutionEvent27, $ExecutionEvent28, $ExecutionEvent29, $ExecutionEvent30, $ExecutionEvent31, $ExecutionEvent32 ]
  $ExecutionEvent10:
    data: { code: string, message: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'notice'"
  $ExecutionEvent11:
    data: $ProviderEvent(output.reasoning.delta).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'output.reasoning.delta'"
  $ExecutionEvent12:
    data: $ProviderEvent(output.reasoning.delta).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'output.text.delta'"
  $ExecutionEvent13:
    data: $EventDraft(output.text.done).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'output.text.done'"
  $ExecutionEvent14:
    data: $ProviderEvent(plan.updated).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'plan.updated'"
  $ExecutionEvent15:
    data: $ProviderEvent(provider.event).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'provider.event'"
  $ExecutionEvent16:
    data: { reason?: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.cancelled'"
  $ExecutionEvent17:
    data: { reason?: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.cancelling'"
  $ExecutionEvent18:
    data: $TurnResult
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.completed'"
  $ExecutionEvent19:
    data: $EventDraft(run.failed).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.failed'"
  $ExecutionEvent2:
    data: $Action
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'action.required'"
  $ExecutionEvent20:
    data: $Submission
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.queued'"
  $ExecutionEvent21:
    data: $EventDraft(run.rerouted).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.rerouted'"
  $ExecutionEvent22:
    data: { "[string]": never }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.resumed'"
  $ExecutionEvent23:
    data: { "[string]": never }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.started'"
  $ExecutionEvent24:
    data: { "[string]": never }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.starting'"
  $ExecutionEvent25:
    data: $EventDraft(run.suspended).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'run.suspended'"
  $ExecutionEvent26:
    data: $EventDraft(setup.completed).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'setup.completed'"
  $ExecutionEvent27:
    data: { step: number, text: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'setup.output.delta'"
  $ExecutionEvent28:
    data: { command: string, step: number }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'setup.started'"
  $ExecutionEvent29:
    data: $ProviderEvent(tool.completed).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'tool.completed'"
  $ExecutionEvent3:
    data: $EventDraft(action.responded).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'action.responded'"
  $ExecutionEvent30:
    data: { callId: string, parentCallId?: string, text: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'tool.output.delta'"
  $ExecutionEvent31:
    data: $ProviderEvent(tool.started).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'tool.started'"
  $ExecutionEvent32:
    data: $Usage
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'usage.updated'"
  $ExecutionEvent33:
    data: $EventData
    executionId: string
    id: string
    sequence: number
    time: string
    type: $EventType
  $ExecutionEvent4:
    data: { actionId: string, reason: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'action.withdrawn'"
  $ExecutionEvent5:
    data: $Artifact
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'artifact.created'"
  $ExecutionEvent6:
    data: $EventDraft(check.completed).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'check.completed'"
  $ExecutionEvent7:
    data: $EventDraft(check.started).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'check.started'"
  $ExecutionEvent8:
    data: { inputId: string }
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'input.delivered'"
  $ExecutionEvent9:
    data: $EventDraft(input.received).data
    executionId: string
    id: string
    sequence: number
    time: string
    type: "'input.received'"
  $ExecutionPage: { executions: { Array<0>: $Execution }, nextCursor: [ "null", string ] }
  $ExecutionQuery:
    conversationId?: string
    cursor?: string
    limit?: number
    metadata?: { "[string]": string }
    state?: $ExecutionState
  $ExecutionSchema: { Schema<0>: $Execution }
  $ExecutionState: [ "'awaiting_approval'", "'awaiting_input'", "'cancelled'", "'cancelling'", "'failed'", "'queued'", "'running'", "'starting'", "'succeeded'" ]
  $F: { (): { "0": $Span, returns: unknown } }
  $FetchRequest: { credentials?: { password: string, username: string } }
  $FetchResult: { updated: { Array<0>: { branch: string, commit?: string } } }
  $Grant:
    endpoints?: { Array<0>: string }
    gitCredentials?: { Array<0>: string }
    logins?: { Array<0>: string }
    roots?: { Array<0>: string }
  $Harness:
    command?: string
    create: $Harness.create
    id: string
    installHint?: string
    login?: $AcpEntry.login
    modelApis?: $ProviderSettings.modelApis
    name?: string
    release?: $Release
  $Harness.create: { (): { 0?: $HarnessOptions, returns: $Provider } }
  $HarnessOptions:
    command?:
      - string
      - { (): { returns: { Promise<0>: string } } }
    endpoint?: $ModelEndpoint
    env?: { "[string]": string }
    id?: string
    loginDirectory?: string
    model?: string
  $Host:
    enter: $Host.enter
    exec: $Host.exec
    removeConversation: $Host.removeConversation
    sandbox?: $Host.sandbox
    servesTools?: boolean
  $Host.enter: { (): { "0": $HostScope, returns: { Promise<0>: $SessionHost } } }
  $Host.exec: { (): { "0": $Command, returns: { Promise<0>: [ undefined, $CommandResult ] } } }
  $Host.removeConversation: { (): { "0": string, returns: { Promise<0>: void } } }
  $Host.sandbox:
    hasReadOnlyScopes?: "true"
    mayReach: { (): { "0": string, returns: boolean } }
  $HostLimits: { check: $SessionHost.beginTurn, passed: AbortSignal }
  $HostProcess:
    endInput: { (): { returns: void } }
    exited: { Promise<0>: $ProcessExit }
    kill: $SessionHost.beginTurn
    stdout: $HostProcess.stdout
    write: { (): { "0": string, returns: void } }
  $HostProcess.stdout: { AsyncIterable<0>: { Uint8Array<0>: [ ArrayBuffer, SharedArrayBuffer ] } }
  $HostScope:
    conversationId: string
    gatewayUrl?: string
    isReadOnly?: boolean
    providerId: string
    tenant?: string
  $Input:
    - string
    - Array<0>:
        - { text: string, type: "'text'" }
        - { fileId: string, type: "'file'" }
        - { data: string, mediaType?: string, name: string, type: "'file'" }
  $InputAction:
    createdAt: string
    description?: string
    executionId: string
    id: string
    kind: "'input'"
    payload: { questions: $Turn.ask(0) }
    resolvedAt?: string
    response?: $ActionResponse
    state: [ "'pending'", "'responded'", "'withdrawn'" ]
    title: string
  $InstallOptions:
    cacheDir?: string
    onProgress?: { (): { "0": string, returns: void } }
    signal?: AbortSignal
  $Json: [ "null", string, number, boolean, "$Task.config.fallbacks.options[]", $JsonObject ]
  $JsonLine:
    - { value: unknown }
    - { invalid: string }
  $JsonObject: { "[string]": $Json }
  $Key:
    admin: boolean
    createdAt: string
    id: string
    name: string
    revokedAt?: string
    tenant: string
  $Link:
    attributes?: { "[string]": unknown }
    context: $SpanContext
    droppedAttributesCount?: number
  $Listener: { close: $SessionHost.beginTurn, url: string }
  $LocalHost:
    bindWorkspace: $Store.deleteConversation
    close: $SessionHost.beginTurn
    containment: { (): { returns: { Promise<0>: [ "'marker'", "'pid-namespace'" ] } } }
    enter: $Host.enter
    exec: $Host.exec
    reapOrphans: { (): { returns: { Promise<0>: number } } }
    removeConversation: $Host.removeConversation
    sandbox?: $Host.sandbox
    servesTools?: boolean
    workspaceOf:
      (): { "0": string, returns: { Promise<0>: { bound: boolean, path: string } } }
  $LocalHostOptions:
    asUser?: boolean
    containment?: [ "'auto'", "'marker'" ]
    dataDir: string
    env?: { "[string]": [ undefined, string ] }
    execTimeoutMs?: number
    git?: { email?: string, name?: string }
    sandbox?: $Sandbox
    workspace?: string
  $Logger:
    error: { (): { "0": object, "1": string, returns: void } }
    info: { (): { "0": object, "1": string, returns: void } }
  $Manifest:
    capabilities: $Provider.manifest.capabilities
    id: string
    metadata?: $JsonObject
    name: string
    protocolVersion: string
    topologies: $Provider.manifest.topologies
    version: string
  $McpServer:
    - { headers: { "[string]": string }, type: [ "'http'", "'sse'" ], url: string }
    - args: { Array<0>: string }
      command: string
      cwd?: string
      env: { "[string]": string }
      type: "'stdio'"
  $MockStep:
    - { delayMs?: number, repeat?: number, text: string }
    - { reasoning: string }
    - tool:
        input?: $Json
        kind?: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
        name: string
        output?: string
    - { call: { input?: $Json, name: string } }
    - { approval: { title: string } }
    - { input: { title: string } }
    - { artifact: { mediaType: string, name: string } }
    - { sleepMs: number }
    - { fail: { code: $ExecutionErrorCode, message: string } }
  $ModelEndpoint:
    api?: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    apiKey?: string
    baseUrl?: string
    limits?: { contextWindow: number, maxOutputTokens: number }
  $ModelPage: { models: $Probe.models, nextCursor: [ "null", string ] }
  $NativeCall: { input: $JsonObject, name: string, namespace?: string }
  $Policy:
    default?: [ "'allow'", "'ask'", "'deny'" ]
    rules?:
      Array<0>:
        decision: [ "'allow'", "'ask'", "'deny'" ]
        kind?: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
        match?: string
    timeoutMs?: number
  $PostgresStoreOptions: { logger?: $Logger, url: string }
  $Price:
    cacheReadPerMTok?: number
    cacheWrite1hPerMTok?: number
    cacheWritePerMTok?: number
    inputPerMTok: number
    outputPerMTok: number
    perWebSearch?: number
  $Probe: { models?: $Probe.models, readiness: $Readiness }
  $Probe.models: { Array<0>: { id: string, name?: string } }
  $Problem: { code: string, details?: $JsonObject, message: string }
  $ProcessExit: { exitCode: [ "null", number ], signal: [ "null", string ], stderrTail: string }
  $Profile:
    config: $EffectiveConfig
    createdAt: string
    environmentId?: string
    id: string
    metadata: $JsonObject
    name?: string
    providerId: string
    updatedAt: string
  $ProfileBinding:
    disabledTools: { Array<0>: string }
    lenient: boolean
    notes: $Json
    packages: { "[string]": $Task.config.skills.files }
    programs:
      "[string]":
        args: { Array<0>: string }
        command: string
        cwd: string
        env: { "[string]": string }
        package: string
  $ProfileLibrary:
    assertMayRunUnasked: { (): { "0": string, returns: void } }
    find:
      ():
        "0": string
        "1": string
        returns: { Promise<0>: [ undefined, $SavedProfile ] }
    isSandboxed: { (): { "0": string, returns: boolean } }
    list: { (): { "0": string, returns: { AsyncIterable<0>: $SavedProfile } } }
    remove: { (): { "0": string, "1": string, returns: { Promise<0>: boolean } } }
    save:
      ():
        "0": string
        "1": [ undefined, string ]
        "2":
          binding?: $ProfileBinding
          byAdmin?: boolean
          config?: $Config
          environmentId?: string
          metadata?: $JsonObject
          name?: string
          providerId: string
          unasked?: boolean
        3?: string
        returns: { Promise<0>: $SavedProfile }
  $ProfilePage: { nextCursor: [ "null", string ], profiles: { Array<0>: $Profile } }
  $ProtocolError:
    cause?: unknown
    code: $ProtocolError.code
    details: [ undefined, $JsonObject ]
    message: string
    name: "'ProtocolError'"
    stack?: string
    status: number
    toJSON: { (): { returns: $Problem } }
  $ProtocolError.code: [ "'ACTION_ALREADY_RESOLVED'", "'ACTION_NOT_FOUND'", "'BUDGET_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'", "'CHECK_FAILED'", "'CONTEXT_EXCEEDED'", "'FORBIDDEN'", "'IDEMPOTENCY_CONFLICT'", "'INTERNAL_ERROR'", "'INTERRUPTED'", "'INVALID_STATE'", "'LIMIT_EXCEEDED'", "'MODEL_AUTH'", "'MODEL_NO_CREDIT'", "'MODEL_RATE_LIMITED'", "'MODEL_REFUSED'", "'MODEL_REJECTED'", "'MODEL_UNAVAILABLE'", "'NOT_FOUND'", "'OUTPUT_INVALID'", "'OUTPUT_TRUNCATED'", "'PAYLOAD_TOO_LARGE'", "'PRECONDITION_FAILED'", "'PROVIDER_ERROR'", "'PROVIDER_NOT_FOUND'", "'PROVIDER_UNAVAILABLE'", "'PUSH_REJECTED'", "'RATE_LIMITED'", "'REMOTE_REFUSED'", "'REMOTE_UNAVAILABLE'", "'SETUP_FAILED'", "'STORAGE_EXHAUSTED'", "'STORE_UNAVAILABLE'", "'UNAUTHENTICATED'", "'VALIDATION_ERROR'", string ]
  $ProtocolError.prepareStackTrace: { (): { "0": Error, "1": { Array<0>: CallSite }, returns: any } }
  $ProtocolError2:
    "[Symbol.hasInstance]": { (): { "0": unknown, returns: boolean } }
    captureStackTrace: { (): { "0": object, 1?: Function, returns: void } }
    prepareStackTrace: $ProtocolError.prepareStackTrace
    stackTraceLimit: number
    new ():
      "0": $ProtocolError.code
      "1": string
      2?: { cause?: unknown, details?: $JsonObject, status?: number }
      returns: $ProtocolError
  $Provider:
    forget?: $Host.removeConversation
    manifest: $Manifest
    open: { (): { "0": $SessionContext, returns: [ { Promise<0>: $Session }, $Session ] } }
    probe?: { (): { "0": $Host, returns: { Promise<0>: $Probe } } }
    settings?: $ProviderSettings
  $Provider.manifest.capabilities: { "[string]": [ "'degraded'", "'emulated'", "'native'", "'unsupported'" ] }
  $Provider.manifest.topologies: { Array<0>: [ "'embedded'", "'remote'", "'subprocess'" ] }
  $ProviderDriver:
    artifact?: $ProviderDriver.artifact
    ask?: { (): { "0": string, "1": { Array<0>: string }, returns: $Task } }
    callMcp?:
      (): { "0": string, "1": string, "2": $JsonObject, 3?: string, returns: $Task }
    callTool?: { (): { "0": $Tool, "1": $JsonObject, returns: $Task } }
    cut?: $ProviderDriver.artifact
    delegate?: $ProviderDriver.delegate
    echoSteer?: $ProviderDriver.echoSteer
    fail?: { (): { "0": [ "401", "429", "500" ], returns: $Task } }
    falter?: { (): { "0": [ "'overloaded'", "'rate-limit'" ], "1": string, returns: $Task } }
    find?: $ProviderDriver.delegate
    hang?: $ProviderDriver.delegate
    json?: { (): { "0": $JsonObject, returns: $Task } }
    meet?: { (): { "0": [ "'bad-key'", "'empty'", "'no-credit'", "'refusal'" ], returns: $Task } }
    mend?: $ProviderDriver.artifact
    openSkill?: $ProviderDriver.echoSteer
    projectCode?: $ProviderDriver.projectCode
    read?: $ProviderDriver.delegate
    recall?: $ProviderDriver.delegate
    receive?:
      (): { "0": string, returns: { config?: $Config, input: string, reply: string } }
    restatesAfterMove?: boolean
    run?: $ProviderDriver.delegate
    runAll?: { (): { "0": { Array<0>: string }, returns: $Task } }
    runOnce?: $ProviderDriver.delegate
    say: $ProviderDriver.delegate
    sayWithin?:
      ():
        "0": { images?: boolean, windowTokens?: number }
        "1": string
        returns: $Task
    showEffort?: { (): { returns: $Task } }
    simulated?: boolean
    spend?: { (): { returns: { config?: $Config, input: string, usage: $Usage } } }
    think?: $ProviderDriver.artifact
    write?: $ProviderDriver.artifact
  $ProviderDriver.artifact: { (): { "0": string, "1": string, returns: $Task } }
  $ProviderDriver.delegate: { (): { "0": string, returns: $Task } }
  $ProviderDriver.echoSteer: { (): { "0": string, 1?: string, returns: $Task } }
  $ProviderDriver.projectCode: { (): { "0": string, returns: { "[string]": string } } }
  $ProviderEvent:
    - $ProviderEvent(notice)
    - $ProviderEvent(output.reasoning.delta)
    - $ProviderEvent(output.text.delta)
    - $ProviderEvent(plan.updated)
    - $ProviderEvent(provider.event)
    - $ProviderEvent(tool.completed)
    - $ProviderEvent(tool.output.delta)
    - $ProviderEvent(tool.started)
    - $ProviderEvent(usage.updated)
    - data:
        continues?: boolean
        messageId: string
        parentCallId?: string
        text?: string
      type: "'output.text.done'"
    - data: { mediaType: string, metadata?: $JsonObject, name: string, uri?: string }
      type: "'artifact.created'"
  $ProviderEvent(notice): { data: { code: string, message: string }, type: "'notice'" }
  $ProviderEvent(output.reasoning.delta):
    data: $ProviderEvent(output.reasoning.delta).data
    type: "'output.reasoning.delta'"
  $ProviderEvent(output.reasoning.delta).data: { messageId: string, parentCallId?: string, text: string }
  $ProviderEvent(output.text.delta):
    data: $ProviderEvent(output.reasoning.delta).data
    type: "'output.text.delta'"
  $ProviderEvent(plan.updated): { data: $ProviderEvent(plan.updated).data, type: "'plan.updated'" }
  $ProviderEvent(plan.updated).data:
    parentCallId?: string
    steps:
      Array<0>: { status: [ "'completed'", "'in_progress'", "'pending'" ], text: string }
  $ProviderEvent(provider.event): { data: $ProviderEvent(provider.event).data, type: "'provider.event'" }
  $ProviderEvent(provider.event).data: { name: string, payload: $Json }
  $ProviderEvent(tool.completed): { data: $ProviderEvent(tool.completed).data, type: "'tool.completed'" }
  $ProviderEvent(tool.completed).data:
    callId: string
    diff?: string
    output: string
    parentCallId?: string
    status: [ "'cancelled'", "'denied'", "'failed'", "'succeeded'" ]
  $ProviderEvent(tool.output.delta):
    data: { callId: string, parentCallId?: string, text: string }
    type: "'tool.output.delta'"
  $ProviderEvent(tool.started): { data: $ProviderEvent(tool.started).data, type: "'tool.started'" }
  $ProviderEvent(tool.started).data:
    callId: string
    input: $Json
    kind: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
    name: string
    parentCallId?: string
  $ProviderEvent(usage.updated): { data: $Usage, type: "'usage.updated'" }
  $ProviderSettings:
    efforts?: { Array<0>: [ "'high'", "'low'", "'max'", "'medium'" ] }
    instructions?: "true"
    mcpCwd?: "true"
    mcpTransports?: $ServedTools.transports
    model?: { default?: string }
    modelApis?: $ProviderSettings.modelApis
    modelUrl?: string
    options?: { Schema<0>: unknown }
    tools?: "true"
    unaskedKinds?: $SessionConfig.unrestricted
  $ProviderSettings.modelApis: { Array<0>: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ] }
  $ProviderStatus:
    capabilities: $Provider.manifest.capabilities
    id: string
    metadata?: $JsonObject
    models: $Probe.models
    name: string
    protocolVersion: string
    readiness: $Readiness
    topologies: $Provider.manifest.topologies
    version: string
  $ProviderSuiteOptions:
    driver: $ProviderDriver
    host?: $Host
    model?: $ProviderSuiteOptions.model
    provider: $Provider
  $ProviderSuiteOptions.model: { requests: { Array<0>: { refusal?: string } } }
  $PushRequest:
    allowDefaultBranch?: boolean
    author?: { email: string, name: string }
    branch: string
    credentials?: { password: string, username: string }
    message?: string
  $PushResult: { branch: string, commit: string, omitted?: { Array<0>: string } }
  $Question:
    id: string
    multiSelect?: boolean
    options?: { Array<0>: { description?: string, label: string } }
    text: string
  $ROUTES.deleteConversation:
    description: string
    errors: { Array<0>: "'NOT_FOUND'" }
    method: string
    path: string
    status: number
    summary: string
    tag: string
  $ROUTES.listArtifacts.query: { Schema<0>: { cursor?: string, limit?: number } }
  $ROUTES.listConversationEvents.reply.events: { Array<0>: $EventSchema }
  $Readiness:
    authHint?: string
    authenticated: boolean
    installHint?: string
    installed: boolean
    policyProof?: { reason?: string, state: [ "'failed'", "'passed'", "'pending'", "'running'" ] }
    version?: string
  $RecordedRequest:
    api: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    apiKey: [ undefined, string ]
    body: unknown
    headers: IncomingHttpHeaders
    model: string
    path: string
    rawBody: string
    refusal?: string
    status: number
    usage?: $RecordedRequest.usage
  $RecordedRequest.usage: { cacheReadTokens: "10", inputTokens: "100", outputTokens: "20" }
  $Release:
    companions?: { "[string]": string }
    executables: { Array<0>: string }
    npmPackage: string
    unpackEnv?: { "[string]": string }
    version: string
  $RememberedRule:
    createdAt: string
    id: string
    kind?: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
    match?: string
  $RemoteOptions: { apiKey?: string, id: string, providerId: string, url: string }
  $Report:
    durationMs: number
    failed: number
    ok: boolean
    passed: number
    results: { Array<0>: $CaseResult }
    skipped: number
    suite: string
  $RequestErrorCode: [ "'ACTION_ALREADY_RESOLVED'", "'ACTION_NOT_FOUND'", "'BUDGET_EXHAUSTED'", "'CAPABILITY_UNSUPPORTED'", "'FORBIDDEN'", "'IDEMPOTENCY_CONFLICT'", "'INTERNAL_ERROR'", "'INVALID_STATE'", "'NOT_FOUND'", "'PAYLOAD_TOO_LARGE'", "'PRECONDITION_FAILED'", "'PROVIDER_NOT_FOUND'", "'PROVIDER_UNAVAILABLE'", "'PUSH_REJECTED'", "'RATE_LIMITED'", "'REMOTE_REFUSED'", "'REMOTE_UNAVAILABLE'", "'STORAGE_EXHAUSTED'", "'STORE_UNAVAILABLE'", "'UNAUTHENTICATED'", "'VALIDATION_ERROR'" ]
  $Rewind:
    at: string
    clears: { Array<0>: string }
    documents: { Array<0>: $DocumentChange }
    last: $Store.createConversation(1).lastExecution
    newestId: string
    number: number
    restoredIds: { Array<0>: string }
    rewoundIds: { Array<0>: string }
  $Route:
    admin?: "true"
    body?: { Schema<0>: unknown }
    csv?: "true"
    description: string
    download?: { mediaType: string, ranges?: "true" }
    errors?: { Array<0>: $RequestErrorCode }
    feature?: string
    method: [ "'DELETE'", "'GET'", "'PATCH'", "'POST'", "'PUT'" ]
    neverLimited?: "true"
    path: string
    patient?: "true"
    public?: "true"
    query?: { Schema<0>: { "[string]": unknown } }
    reply?: { Schema<0>: unknown }
    status: [ "200", "201", "202", "204" ]
    streams?: "true"
    summary: string
    tag: string
    upload?: "true"
    versioned?: "true"
  $RouteHandler:
    handle: { (): { "0": $Call, returns: { Promise<0>: unknown } } }
    route: $Route
  $Rule:
    kind?: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
    match?: string
  $RuleList: { rules: { Array<0>: $RememberedRule } }
  $Run:
    "[Symbol.toStringTag]": string
    catch: { (): { 0?: $Run.catch(0), returns: { Promise<0>: [ unknown, $Execution ] } } }
    finally: { (): { 0?: [ "null", { (): { returns: void } } ], returns: $Store.append() } }
    steer: { (): { "0": $Input, returns: $Store.append() } }
    then:
      ():
        0?:
          - "null"
          - { (): { "0": $Execution, returns: $Run.catch(0)() } }
        1?: $Run.catch(0)
        returns: { Promise<0>: unknown }
  $Run.catch(0):
    - "null"
    - { (): { "0": any, returns: $Run.catch(0)() } }
  $Run.catch(0)():
    - unknown
    - { PromiseLike<0>: unknown }
  $RunOptions:
    config?: $Config
    conversationId?: string
    environmentId?: string
    idempotencyKey?: string
    input: $Input
    metadata?: $JsonObject
    onApproval?:
      (): { "0": $ApprovalAction, "1": { signal: AbortSignal }, returns: $Awaitable }
    onEvent?: { (): { "0": $ExecutionEvent, returns: unknown } }
    onInput?: { (): { "0": $InputAction, "1": { signal: AbortSignal }, returns: $Awaitable2 } }
    profileId?: string
    providerId?: string
    requiredCapabilities?: { Array<0>: string }
    signal?: AbortSignal
    title?: string
    tools?: $Tools
    workspace?: $Workspace
  $RunSuiteOptions:
    onResult?: { (): { "0": $CaseResult, returns: void } }
    only?: $RunSuiteOptions.only
    timeoutMs?: number
  $RunSuiteOptions.only:
    - string
    - { Array<0>: string }
  $Runtime:
    cancelExecution: $Runtime.cancelExecution
    close: { (): { 0?: { drainMs?: number }, returns: { Promise<0>: void } } }
    createConversation: $Runtime.createConversation
    deleteConversation: $Host.removeConversation
    deleteRule: $Store.deleteConversation
    forTenant: $Runtime.forTenant
    forkConversation: $TenantRuntime.forkConversation
    getCapabilities: $TenantRuntime.getCapabilities
    getConversation: $TenantRuntime.getConversation
    getExecution: $TenantRuntime.getExecution
    getProvider: $TenantRuntime.getProvider
    getRuntime: $TenantRuntime.getRuntime
    killConversation: $TenantRuntime.killConversation
    listActions: $TenantRuntime.listActions
    listArtifacts: $TenantRuntime.listArtifacts
    listConversationEvents: $TenantRuntime.listConversationEvents
    listConversations: $TenantRuntime.listConversations
    listEvents: $TenantRuntime.listEvents
    listExecutions: $TenantRuntime.listExecutions
    listRules: $TenantRuntime.listRules
    logger: $Logger
    respondToAction: $TenantRuntime.respondToAction
    rewindConversation: $TenantRuntime.rewindConversation
    startExecution: $TenantRuntime.startExecution
    status: { (): { returns: $RuntimeStatus } }
    steerExecution: $TenantRuntime.steerExecution
    streamConversationEvents: $TenantRuntime.streamConversationEvents
    streamEvents: $TenantRuntime.streamEvents
    updateConversation: $TenantRuntime.updateConversation
  $Runtime.cancelExecution: { (): { "0": string, 1?: { reason?: string }, returns: $Store.append() } }
  $Runtime.createConversation:
    (): { 0?: $CreateConversationRequest, returns: $Store.createConversation() }
  $Runtime.forTenant:
    ():
      "0": string
      1?: { admin?: boolean, id?: string }
      returns: $TenantRuntime
  $RuntimeApi:
    cancelExecution: $Runtime.cancelExecution
    createConversation: $Runtime.createConversation
    deleteConversation: $Host.removeConversation
    deleteRule: $Store.deleteConversation
    forkConversation: $TenantRuntime.forkConversation
    getCapabilities: $TenantRuntime.getCapabilities
    getConversation: $TenantRuntime.getConversation
    getExecution: $TenantRuntime.getExecution
    getProvider: $TenantRuntime.getProvider
    getRuntime: $TenantRuntime.getRuntime
    listActions: $TenantRuntime.listActions
    listArtifacts: $TenantRuntime.listArtifacts
    listConversationEvents: $TenantRuntime.listConversationEvents
    listConversations: $TenantRuntime.listConversations
    listEvents: $TenantRuntime.listEvents
    listExecutions: $TenantRuntime.listExecutions
    listRules: $TenantRuntime.listRules
    respondToAction: $TenantRuntime.respondToAction
    rewindConversation: $TenantRuntime.rewindConversation
    startExecution: $TenantRuntime.startExecution
    steerExecution: $TenantRuntime.steerExecution
    streamConversationEvents: $TenantRuntime.streamConversationEvents
    streamEvents: $TenantRuntime.streamEvents
    updateConversation: $TenantRuntime.updateConversation
  $RuntimeInfo:
    features: { Array<0>: string }
    limits:
      maxBodyBytes: number
      maxJsonDepth: number
      maxMessageLength: number
      maxPageSize: number
      "[string]": number
    name: string
    protocolVersion: string
    providers: $CaseContext.runtime.providers
    version: string
  $RuntimeOptions:
    host?: $Host
    limits?: $RuntimeOptions.limits
    logger?: $Logger
    providers: $RuntimeOptions.providers
    retentionMs?: number
    role?: [ "'all'", "'api'" ]
    store?: $Store
  $RuntimeOptions.limits:
    concurrency?: number
    idleSessionMs?: number
    maxCheckMs?: number
    maxIdleSessions?: number
    maxOutputLength?: number
    maxQueued?: number
    maxSetupMs?: number
    maxSilenceMs?: number
    stopGraceMs?: number
    suspendAfterMs?: number
  $RuntimeOptions.providers: { Array<0>: $Provider }
  $RuntimeStatus:
    phase: [ "'ready'", "'starting'", "'stopping'" ]
    queued: number
    running: number
    sessions: number
  $S3Options:
    accessKeyId?: string
    bucket: string
    endpoint?: string
    forcePathStyle?: boolean
    prefix?: string
    region?: string
    secretAccessKey?: string
  $Sandbox: { mayReach: { (): { "0": string, returns: boolean } } }
  $SandboxLimits:
    diskMb?: [ number, "'off'" ]
    memoryMb?: [ number, "'off'" ]
    processes?: [ number, "'off'" ]
  $SandboxOptions:
    hidden?: { Array<0>: string }
    limits?: $SandboxLimits
    mode?: [ "'auto'", "'off'", "'required'" ]
    network?: $SandboxOptions.network
    readable?: { Array<0>: string }
    setupNetwork?: $SandboxOptions.network
  $SandboxOptions.network:
    - "'none'"
    - "'open'"
    - "'public'"
    - { Array<0>: string }
  $SaveEndpointRequest:
    api: [ "'anthropic'", "'gemini'", "'openai'", "'openai-chat'" ]
    apiKey?: [ "null", string ]
    baseUrl?: string
    headers?:
      - "null"
      - { "[string]": string }
    name?: string
    providers?: { Array<0>: string }
  $SaveEnvironmentRequest:
    env?: { "[string]": string }
    network?: $SandboxOptions.network
    secrets?: { "[string]": string }
    setup: { Array<0>: string }
  $SaveProfileRequest:
    config?: $Config
    environmentId?: string
    metadata?: $JsonObject
    name?: string
    providerId: string
  $SavedProfile:
    binding?: $ProfileBinding
    byAdmin?: boolean
    config: $Config
    profile: $Profile
    unasked?: boolean
  $ScriptedModel:
    close: $SessionHost.beginTurn
    requests: { Array<0>: $RecordedRequest }
    served: { (): { returns: $ServedUsage } }
    url: string
  $ScriptedModelDriverOptions:
    projectCode?: $ProviderDriver.projectCode
    question?: { (): { "0": string, "1": { Array<0>: string }, returns: $NativeCall } }
    subagent?: { (): { "0": string, returns: $NativeCall } }
  $ScriptedModelOptions:
    defaultScript?: $ScriptedModelOptions.defaultScript
    limits?: $ScriptedModelOptions.defaultScript.limits
    listedModel?: string
    onRequest?: { (): { "0": $RecordedRequest, returns: void } }
    port?: number
    strict?: boolean
  $ScriptedModelOptions.defaultScript: { Array<0>: $Step }
  $ScriptedModelOptions.defaultScript.limits:
    blockedWord?: string
    images?: boolean
    toolNameLength?: number
    windowTokens?: number
  $ScriptedModelOptions.defaultScript.mcp:
    description?: string
    input?: { "[string]": unknown }
    server: string
    tool: string
  $ScriptedModelOptions.defaultScript.parallel.tool:
    input?:
      - string
      - { "[string]": unknown }
    name: string
    namespace?: string
  $ServedTools:
    call: { (): { "0": string, "1": $Json, returns: $ServedTools.call() } }
    tools: $Task.config.tools
    transports: [ undefined, $ServedTools.transports ]
  $ServedTools.call(): { Promise<0>: $ToolOutcome }
  $ServedTools.transports: { Array<0>: [ "'http'", "'sse'", "'stdio'" ] }
  $ServedUsage:
    cacheReadTokens: number
    calls: number
    inputTokens: number
    outputTokens: number
  $Server:
    endpointId?: string
    endpointProviderId?: string
    environmentId?: string
    failingEndpointId?: string
    failingEnvironmentId?: string
    gitUrl?: string
    otherTenantApiKey?: string
    runtime: $RuntimeInfo
    target: $Target
  $ServerSuiteOptions:
    apiKey?: string
    baseUrl: string
    endpointId?: string
    endpointProviderId?: string
    environmentId?: string
    failingEndpointId?: string
    failingEnvironmentId?: string
    fetch?: $ServerSuiteOptions.fetch
    gitUrl?: string
    otherTenantApiKey?: string
  $ServerSuiteOptions.fetch: { (): { "0": Request, returns: [ { Promise<0>: Response }, Response ] } }
  $Session:
    close?: { (): { returns: $Session.close() } }
    isAlive?: { (): { returns: boolean } }
    resumed?: boolean
    run:
      ():
        "0": $Turn
        returns:
          - { Promise<0>: void }
          - { Promise<0>: [ undefined, $TurnResult ] }
  $Session.close():
    - void
    - { Promise<0>: void }
  $SessionConfig:
    effort?: [ "'high'", "'low'", "'max'", "'medium'" ]
    instructions?: string
    mcpServers?: { "[string]": $McpServer }
    mode?: "'plan'"
    model?: string
    options?: $JsonObject
    outputSchema?: $JsonObject
    skills?: { Array<0>: { files: $Task.config.skills.files, name: string } }
    tools?: $Task.config.tools
    trustWorkspace?: boolean
    unrestricted?: $SessionConfig.unrestricted
  $SessionConfig.unrestricted: { Array<0>: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ] }
  $SessionContext:
    config: $SessionConfig
    conversationId: string
    endpoint?: $ModelEndpoint
    host: $SessionHost
    resumeToken: [ undefined, string ]
    signal: AbortSignal
  $SessionHost:
    backgroundPrograms?: { (): { returns: { Array<0>: string } } }
    beginTurn?: $SessionHost.beginTurn
    close: $SessionHost.beginTurn
    endTurn?: { (): { returns: { Promise<0>: $SessionHost.endTurn() } } }
    home: string
    limits?: $HostLimits
    locate: { (): { "0": string, returns: { Promise<0>: string } } }
    notices?: $SessionHost.endTurn()
    readFile:
      ():
        "0": string
        "1": number
        returns: { Promise<0>: [ undefined, { size: number, text: string } ] }
    repositoryRoot?: string
    serveTools?: { (): { "0": $ServedTools, returns: { Promise<0>: $McpServer } } }
    spawn: { (): { "0": $Command, returns: { Promise<0>: $HostProcess } } }
    takeRefusals?: { (): { returns: $SessionHost.endTurn() } }
    workspace: string
    writeFile: { (): { "0": string, "1": string, returns: { Promise<0>: string } } }
    writeFolder:
      (): { "0": string, "1": $Task.config.skills.files, returns: { Promise<0>: string } }
  $SessionHost.beginTurn: { (): { returns: { Promise<0>: void } } }
  $SessionHost.endTurn(): { Array<0>: { code: string, message: string } }
  $SharedDocuments:
    collection: string
    isChosen: { (): { "0": $Json, "1": string, returns: boolean } }
  $SignInStatus:
    caller?: { admin: boolean, tenant: string, via: [ "'key'", "'other'", "'sign-in'" ] }
  $Skill: { files?: $Task.config.skills.files, name: string }
  $SkillFile:
    - { content: string, executable?: boolean, path: string }
    - { data: string, executable?: boolean, path: string }
  $Span:
    addEvent:
      ():
        "0": string
        1?:
          - number
          - { "[string]": unknown }
          - Date
          - { Array<0>: number }
        2?: $TimeInput
        returns: $Span
    addLink: { (): { "0": $Link, returns: $Span } }
    addLinks: { (): { "0": $Span.addLinks(0), returns: $Span } }
    end: { (): { 0?: $TimeInput, returns: void } }
    isRecording: { (): { returns: boolean } }
    recordException:
      ():
        "0":
          - string
          - code: [ string, number ]
            message?: string
            name?: string
            stack?: string
          - code?: [ string, number ]
            message: string
            name?: string
            stack?: string
          - code?: [ string, number ]
            message?: string
            name: string
            stack?: string
        1?: $TimeInput
        returns: void
    setAttribute: { (): { "0": string, "1": unknown, returns: $Span } }
    setAttributes: { (): { "0": { "[string]": unknown }, returns: $Span } }
    setStatus:
      ():
        "0":
          code: [ SpanStatusCode.UNSET, SpanStatusCode.OK, SpanStatusCode.ERROR ]
          message?: string
        returns: $Span
    spanContext: { (): { returns: $SpanContext } }
    updateName: { (): { "0": string, returns: $Span } }
  $Span.addLinks(0): { Array<0>: $Link }
  $SpanContext:
    isRemote?: boolean
    spanId: string
    traceFlags: number
    traceId: string
    traceState?: $TraceState
  $SpanOptions:
    attributes?: { "[string]": unknown }
    kind?: [ SpanKind.INTERNAL, SpanKind.SERVER, SpanKind.CLIENT, SpanKind.PRODUCER, SpanKind.CONSUMER ]
    links?: $Span.addLinks(0)
    root?: boolean
    startTime?: $TimeInput
  $SqliteStoreOptions: { path: string, survives?: [ "'power-loss'", "'process-crash'" ] }
  $StartExecutionRequest:
    config?: $Config
    conversationId: string
    idempotencyKey?: string
    input: $Input
    metadata?: $JsonObject
    profileId?: string
    providerId?: string
    requiredCapabilities?: { Array<0>: string }
  $Steer: { id: string, markDelivered: { (): { returns: void } }, text: string }
  $SteerExecutionRequest: { idempotencyKey?: string, input: $Input }
  $Step:
    afterFailedCheck?: "true"
    ask?: $Step.ask
    delayMs?: number
    echo?: string
    fail?:
      as?: [ "'bad-key'", "'dropped'", "'empty'", "'no-credit'", "'overloaded'" ]
      retryAfter?: number
      status?: number
      times?: number
    find?: string
    hang?: "true"
    json?: unknown
    limits?: $ScriptedModelOptions.defaultScript.limits
    loop?: "true"
    mcp?: $ScriptedModelOptions.defaultScript.mcp
    parallel?:
      Array<0>:
        ask?: $Step.ask
        mcp?: $ScriptedModelOptions.defaultScript.mcp
        plan?: { Array<0>: string }
        read?: { path: string }
        run?: string
        skill?: { file?: string, name: string }
        tool?: $ScriptedModelOptions.defaultScript.parallel.tool
        write?: { content: string, path: string }
    plan?: { Array<0>: string }
    read?: { path: string }
    recall?: string
    run?: string
    say?: string
    skill?: { file?: string, name: string }
    stop?: [ "'cut'", "'refusal'" ]
    think?: string
    tool?: $ScriptedModelOptions.defaultScript.parallel.tool
    write?: { content: string, path: string }
  $Step.ask: { options: { Array<0>: string }, question: string }
  $StorageReport: { tenants: { Array<0>: $TenantStorage } }
  $Store:
    append:
      ():
        "0": string
        "1": string
        "2": $Store.append(2)
        3?: $AppendOptions
        returns: $Store.append()
    close: $SessionHost.beginTurn
    createConversation:
      ():
        "0": string
        "1": $Conversation
        2?: { fingerprint: string, key: string }
        returns: $Store.createConversation()
    createExecution:
      ():
        "0": string
        "1": string
        "2": $Submission
        3?: { fingerprint: string, key: string }
        returns: $Store.append()
    deleteConversation: $Store.deleteConversation
    deleteDocument:
      ():
        "0": string
        "1": { collection: string, id: string }
        returns: { Promise<0>: boolean }
    deleteIdleConversations:
      (): { "0": string, "1": number, returns: { Promise<0>: { Array<0>: string } } }
    eraseTenant?:
      ():
        "0": string
        "1": { Array<0>: $SharedDocuments }
        2?: AbortSignal
        returns: { Promise<0>: void }
    findConversation:
      ():
        "0": string
        "1": { fingerprint: string, key: string }
        returns: $Store.findConversation()
    findExecution:
      ():
        "0": string
        "1": { fingerprint: string, key: string }
        returns: $Store.findExecution()
    getAction:
      ():
        "0": string
        "1": string
        returns: { Promise<0>: [ undefined, $InputAction, $ToolAction, $ApprovalAction ] }
    getConversation: { (): { "0": string, "1": string, returns: $Store.findConversation() } }
    getDocument:
      ():
        "0": string
        "1": { collection: string, id: string }
        returns: $Store.getDocument()
    getExecution: { (): { "0": string, "1": string, returns: $Store.findExecution() } }
    listActions:
      ():
        "0": string
        "1":
          cursor?: string
          executionId?: string
          kind?: [ "'approval'", "'input'", "'tool'" ]
          limit: number
          state?: [ "'pending'", "'responded'", "'withdrawn'" ]
        returns: $Store.listActions()
    listArtifacts:
      ():
        "0": string
        "1": string
        "2": { cursor?: string, limit: number }
        returns: $Store.listArtifacts()
    listConversations:
      ():
        "0": string
        "1":
          cursor?: string
          limit: number
          metadata?: { "[string]": string }
          order?: [ "'created'", "'updated'" ]
          q?: string
        returns: $Store.listConversations()
    listDocuments:
      ():
        "0": string
        "1": string
        "2": { cursor?: string, limit: number }
        returns:
          Promise<0>: { nextCursor: [ "null", string ], values: "$Task.config.fallbacks.options[]" }
    listExecutions:
      ():
        "0": string
        "1":
          conversationId?: string
          cursor?: string
          limit: number
          metadata?: { "[string]": string }
          state?: $ExecutionState
        returns: $Store.listExecutions()
    listUnfinished: { (): { returns: { Promise<0>: { Array<0>: $UnfinishedExecution } } } }
    nextExecutionId?:
      (): { "0": string, "1": string, 2?: string, returns: $Store.nextExecutionId() }
    persistent: boolean
    readEvents:
      ():
        "0": string
        "1": string
        "2": number
        "3": number
        returns: { Promise<0>: $Appended.events }
    rewindConversation?:
      ():
        "0": string
        "1": string
        "2": $Rewind
        returns: $Store.createConversation()
    saveDocument:
      ():
        "0": string
        "1": $Store.saveDocument(1)
        "2": $Json
        3?: {}
        returns: { Promise<0>: void }
    saveUsage: { (): { "0": string, "1": $UsageEntry, returns: { Promise<0>: void } } }
    subscribe:
      ():
        "0": string
        "1": { (): { "0": $Appended.events, returns: void } }
        returns: { (): { returns: void } }
    sumUsage: { (): { "0": $UsageSumQuery, returns: { Promise<0>: { Array<0>: $UsageSum } } } }
    updateConversation?:
      ():
        "0": string
        "1": string
        "2": $UpdateConversationRequest
        returns: $Store.createConversation()
    updateDocument:
      ():
        "0": string
        "1": $Store.saveDocument(1)
        "2": { (): { "0": $Store.getDocument()2, returns: $Store.getDocument()2 } }
        3?: {}
        returns: $Store.getDocument()
    watchDocuments:
      (): { "0": string, "1": $DocumentListener, returns: { (): { returns: void } } }
  $Store.append(): { Promise<0>: $Execution }
  $Store.append(2):
    Array<0>:
      - { data: $Action, type: "'action.required'" }
      - { data: $EventDraft(action.responded).data, type: "'action.responded'" }
      - { data: { actionId: string, reason: string }, type: "'action.withdrawn'" }
      - { data: $Artifact, type: "'artifact.created'" }
      - { data: $EventDraft(check.completed).data, type: "'check.completed'" }
      - { data: $EventDraft(check.started).data, type: "'check.started'" }
      - { data: { inputId: string }, type: "'input.delivered'" }
      - { data: $EventDraft(input.received).data, type: "'input.received'" }
      - $ProviderEvent(notice)
      - $ProviderEvent(output.reasoning.delta)
      - $ProviderEvent(output.text.delta)
      - { data: $EventDraft(output.text.done).data, type: "'output.text.done'" }
      - $ProviderEvent(plan.updated)
      - $ProviderEvent(provider.event)
      - { data: { reason?: string }, type: "'run.cancelled'" }
      - { data: { reason?: string }, type: "'run.cancelling'" }
      - { data: $TurnResult, type: "'run.completed'" }
      - { data: $EventDraft(run.failed).data, type: "'run.failed'" }
      - { data: $Submission, type: "'run.queued'" }
      - { data: $EventDraft(run.rerouted).data, type: "'run.rerouted'" }
      - { data: { "[string]": never }, type: "'run.resumed'" }
      - { data: { "[string]": never }, type: "'run.started'" }
      - { data: { "[string]": never }, type: "'run.starting'" }
      - { data: $EventDraft(run.suspended).data, type: "'run.suspended'" }
      - { data: $EventDraft(setup.completed).data, type: "'setup.completed'" }
      - { data: { step: number, text: string }, type: "'setup.output.delta'" }
      - { data: { command: string, step: number }, type: "'setup.started'" }
      - $ProviderEvent(tool.completed)
      - $ProviderEvent(tool.output.delta)
      - $ProviderEvent(tool.started)
      - $ProviderEvent(usage.updated)
  $Store.createConversation(): { Promise<0>: $Conversation }
  $Store.createConversation(1).lastExecution: { id: string, state: $ExecutionState }
  $Store.deleteConversation: { (): { "0": string, "1": string, returns: { Promise<0>: void } } }
  $Store.findConversation(): { Promise<0>: [ undefined, $Conversation ] }
  $Store.findExecution(): { Promise<0>: $Store.findExecution()2 }
  $Store.findExecution()2: [ undefined, $Execution ]
  $Store.getDocument(): { Promise<0>: $Store.getDocument()2 }
  $Store.getDocument()2: [ undefined, "null", string, number, boolean, "$Task.config.fallbacks.options[]", $JsonObject ]
  $Store.listActions(): { Promise<0>: $ActionPage }
  $Store.listArtifacts(): { Promise<0>: $ArtifactPage }
  $Store.listArtifacts().artifacts: { Array<0>: $Artifact }
  $Store.listConversations(): { Promise<0>: $ConversationPage }
  $Store.listExecutions(): { Promise<0>: $ExecutionPage }
  $Store.nextExecutionId(): { Promise<0>: [ undefined, string ] }
  $Store.saveDocument(1): { collection: string, conversationId?: string, id: string }
  $StoreSuiteOptions: { open: $StoreSuiteOptions.open }
  $StoreSuiteOptions.open: { (): { returns: [ $StoreSuiteOptions.open(), $Store ] } }
  $StoreSuiteOptions.open(): { Promise<0>: $Store }
  $StoredDocument:
    collection: string
    conversationId?: string
    id: string
    tenant: string
    value: $Json
  $Submission:
    conversationId: string
    effectiveConfig: $EffectiveConfig
    input: $Input
    metadata: $JsonObject
    providerId: string
    requiredCapabilities: { Array<0>: string }
  $Suite:
    cases: { Array<0>: $Case }
    name: string
    setUp: { (): { returns: [ unknown, { Promise<0>: unknown } ] } }
    tearDown?: { (): { "0": unknown, returns: $Session.close() } }
    timeoutMs?: number
  $TRANSITIONS.action.required:
    awaiting_approval?: $TRANSITIONS.action.required.awaiting_approval
    awaiting_input?: $TRANSITIONS.action.required.awaiting_approval
    cancelled?: $TRANSITIONS.action.required.awaiting_approval
    cancelling?: $TRANSITIONS.action.required.awaiting_approval
    failed?: $TRANSITIONS.action.required.awaiting_approval
    queued?: $TRANSITIONS.action.required.awaiting_approval
    running?: $TRANSITIONS.action.required.awaiting_approval
    starting?: $TRANSITIONS.action.required.awaiting_approval
    succeeded?: $TRANSITIONS.action.required.awaiting_approval
  $TRANSITIONS.action.required.awaiting_approval: { Array<0>: $ExecutionState }
  $Target:
    apiKey: [ undefined, string ]
    baseUrl: string
    fetch: $ServerSuiteOptions.fetch
  $Task: { config?: $Config, input: string }
  $Task.config.fallbacks:
    Array<0>:
      - string
      - endpoint?: string
        model?: string
        options?: $JsonObject
        providerId: string
  $Task.config.fallbacks.options[]: { Array<0>: $Json }
  $Task.config.limits:
    maxCostUsd?: number
    maxSteps?: number
    maxTokens?: number
    timeoutMs?: number
  $Task.config.skills: { Array<0>: $Skill }
  $Task.config.skills.files: { Array<0>: $SkillFile }
  $Task.config.tools: { Array<0>: $Tool }
  $Tenant:
    budget?: $DeploymentOptions.tenantDefaults.budget
    id: string
    limits?: $DeploymentOptions.tenantDefaults.limits
  $TenantRuntime:
    cancelExecution: $Runtime.cancelExecution
    createConversation: $Runtime.createConversation
    deleteConversation: $Host.removeConversation
    deleteRule: $Store.deleteConversation
    forkConversation: $TenantRuntime.forkConversation
    getCapabilities: $TenantRuntime.getCapabilities
    getConversation: $TenantRuntime.getConversation
    getExecution: $TenantRuntime.getExecution
    getProvider: $TenantRuntime.getProvider
    getRuntime: $TenantRuntime.getRuntime
    killConversation: $TenantRuntime.killConversation
    listActions: $TenantRuntime.listActions
    listArtifacts: $TenantRuntime.listArtifacts
    listConversationEvents: $TenantRuntime.listConversationEvents
    listConversations: $TenantRuntime.listConversations
    listEvents: $TenantRuntime.listEvents
    listExecutions: $TenantRuntime.listExecutions
    listRules: $TenantRuntime.listRules
    respondToAction: $TenantRuntime.respondToAction
    rewindConversation: $TenantRuntime.rewindConversation
    startExecution: $TenantRuntime.startExecution
    steerExecution: $TenantRuntime.steerExecution
    streamConversationEvents: $TenantRuntime.streamConversationEvents
    streamEvents: $TenantRuntime.streamEvents
    updateConversation: $TenantRuntime.updateConversation
  $TenantRuntime.forkConversation:
    ():
      "0": string
      1?: { executionId?: string, idempotencyKey?: string }
      returns: $Store.createConversation()
  $TenantRuntime.getCapabilities: { (): { returns: $TenantRuntime.getCapabilities() } }
  $TenantRuntime.getCapabilities(): { Promise<0>: $Capabilities }
  $TenantRuntime.getConversation: { (): { "0": string, returns: $Store.createConversation() } }
  $TenantRuntime.getExecution: { (): { "0": string, returns: $Store.append() } }
  $TenantRuntime.getProvider: { (): { "0": string, returns: $TenantRuntime.getProvider() } }
  $TenantRuntime.getProvider(): { Promise<0>: $ProviderStatus }
  $TenantRuntime.getRuntime: { (): { returns: $TenantRuntime.getRuntime() } }
  $TenantRuntime.getRuntime(): { Promise<0>: $RuntimeInfo }
  $TenantRuntime.killConversation:
    ():
      "0": string
      1?: { reason?: string }
      returns: $TenantRuntime.killConversation()
  $TenantRuntime.killConversation(): { Promise<0>: $TenantRuntime.killConversation()2 }
  $TenantRuntime.killConversation()2: { cancelledExecutionIds: { Array<0>: string } }
  $TenantRuntime.listActions: { (): { 0?: $ActionQuery, returns: $Store.listActions() } }
  $TenantRuntime.listArtifacts:
    ():
      "0": string
      1?: { cursor?: string, limit?: number }
      returns: $Store.listArtifacts()
  $TenantRuntime.listConversationEvents:
    ():
      "0": string
      1?: { after?: string, limit?: number }
      returns: $TenantRuntime.listConversationEvents()
  $TenantRuntime.listConversationEvents(): { Promise<0>: $ConversationEventPage }
  $TenantRuntime.listConversations: { (): { 0?: $ConversationQuery, returns: $Store.listConversations() } }
  $TenantRuntime.listEvents:
    ():
      "0": string
      1?: { after?: number, limit?: number }
      returns: $TenantRuntime.listEvents()
  $TenantRuntime.listEvents(): { Promise<0>: $EventPage }
  $TenantRuntime.listExecutions: { (): { 0?: $ExecutionQuery, returns: $Store.listExecutions() } }
  $TenantRuntime.listRules: { (): { "0": string, returns: $TenantRuntime.listRules() } }
  $TenantRuntime.listRules(): { Promise<0>: $RuleList }
  $TenantRuntime.respondToAction:
    (): { "0": string, "1": string, "2": $ActionResponse, returns: $Store.append() }
  $TenantRuntime.rewindConversation:
    ():
      "0": string
      "1": { executionId?: string, undo?: number }
      returns: $Store.createConversation()
  $TenantRuntime.startExecution: { (): { "0": $StartExecutionRequest, returns: $Store.append() } }
  $TenantRuntime.steerExecution: { (): { "0": string, "1": $SteerExecutionRequest, returns: $Store.append() } }
  $TenantRuntime.streamConversationEvents:
    ():
      "0": string
      1?: { after?: string, signal?: AbortSignal }
      returns: $TenantRuntime.streamConversationEvents()
  $TenantRuntime.streamConversationEvents(): { AsyncIterable<0>: $ExecutionEvent }
  $TenantRuntime.streamEvents:
    ():
      "0": string
      1?: { after?: number, signal?: AbortSignal }
      returns: $TenantRuntime.streamConversationEvents()
  $TenantRuntime.updateConversation:
    ():
      "0": string
      "1": $UpdateConversationRequest
      returns: $Store.createConversation()
  $TenantSettings:
    budget?: $DeploymentOptions.tenantDefaults.budget
    limits?: $DeploymentOptions.tenantDefaults.limits
  $TenantStorage:
    fileBytes: number
    limitBytes?: number
    recordBytes: number
    tenant: string
    uploadBytes: number
    usedBytes: number
  $TerminalOptions:
    args?: { Array<0>: string }
    command?: string
    env?: { "[string]": string }
    id?: string
  $TestRunner.afterAll: { (): { "0": $SessionHost.beginTurn, returns: unknown } }
  $TestRunner.describe: { (): { "0": string, "1": { (): { returns: void } }, returns: unknown } }
  $TestRunner.test:
    ():
      "0": string
      "1":
        ():
          "0": { skip: { (): { "0": string, returns: void } } }
          returns: { Promise<0>: void }
      "2": number
      returns: unknown
  $TimeInput:
    - number
    - Date
    - { Array<0>: number }
  $Tool: { description?: string, inputSchema: $JsonObject, name: string }
  $ToolAction:
    createdAt: string
    description?: string
    executionId: string
    id: string
    kind: "'tool'"
    payload: $Turn.callTool(0)
    resolvedAt?: string
    response?: $ActionResponse
    state: [ "'pending'", "'responded'", "'withdrawn'" ]
    title: string
  $ToolCall:
    callId: string
    input: $Json
    kind: [ "'edit'", "'execute'", "'fetch'", "'mcp'", "'other'", "'read'" ]
    name: string
  $ToolContext:
    callId: string
    execution: $Execution
    idempotencyKey: string
    signal: AbortSignal
  $ToolOutcome: { output: string, status: [ "'denied'", "'failed'", "'succeeded'" ] }
  $ToolSchema:
    - ~standard:
        jsonSchema: { input: { (): { "0": { target: "'draft-2020-12'" }, returns: object } } }
        validate:
          ():
            "0": unknown
            returns:
              - { Promise<0>: [ { issues?: undefined, value: unknown }, $Validation ] }
              - { issues?: undefined, value: unknown }
              - $Validation
        vendor: string
    - { type: string, "[string]": unknown }
  $Tools:
    "[string]":
      description?: string
      handler: { (): { "0": $JsonObject, "1": $ToolContext, returns: unknown } }
      inputSchema: $ToolSchema
  $TraceState:
    get: { (): { "0": string, returns: [ undefined, string ] } }
    serialize: { (): { returns: string } }
    set: { (): { "0": string, "1": string, returns: $TraceState } }
    unset: { (): { "0": string, returns: $TraceState } }
  $Turn:
    ask:
      ():
        "0": $Turn.ask(0)
        1?: $ActionOptions
        returns: { Promise<0>: [ undefined, $Answers ] }
    callTool:
      (): { "0": $Turn.callTool(0), 1?: $ActionOptions, returns: $ServedTools.call() }
    emit: { (): { "0": $ProviderEvent, returns: { Promise<0>: void } } }
    executionId: string
    images: { Array<0>: { data: string, mediaType: string } }
    input: string
    onSteer: { (): { "0": { (): { "0": $Steer, returns: void } }, returns: void } }
    prompt: string
    requestApproval:
      (): { "0": $ToolCall, 1?: $ApprovalOptions, returns: { Promise<0>: $Approval } }
    saveResumeToken: $Host.removeConversation
    signal: AbortSignal
  $Turn.ask(0): { Array<0>: $Question }
  $Turn.callTool(0): { callId: string, input: $Json, name: string }
  $TurnResult: { result?: $Json }
  $Uhp: { dialect: $Dialect, handlers: $Deployment.handlers }
  $UhpOptions:
    handlers: $Deployment.handlers
    profiles: $ProfileLibrary
    runtime: { forTenant: $Runtime.forTenant }
    store: $Store
  $UnfinishedExecution:
    conversationId: string
    id: string
    lastSequence: number
    state: $ExecutionState
    tenant: string
  $UnknownEvent:
    data: $JsonObject
    executionId: string
    id: string
    sequence: number
    time: string
    type: string
  $UpdateConversationRequest: { metadata?: $JsonObject, title?: [ "null", string ] }
  $UploadedFile: { bytes: number, id: string, mediaType: string, name: string }
  $Usage:
    cacheReadTokens?: number
    cacheWriteTokens?: number
    costUsd?: number
    inputTokens: number
    outputTokens: number
  $UsageAmounts:
    cacheReadTokens: bigint
    cacheWriteTokens: bigint
    calls: bigint
    costNanoUsd: bigint
    estimatedTokens: bigint
    harnessTokens: bigint
    inputTokens: bigint
    outputTokens: bigint
    unpricedEntries: bigint
    unpricedTokens: bigint
  $UsageEntry:
    amounts: $UsageAmounts
    conversationId: string
    executionId: string
    id: string
    labels: { "[string]": string }
    model: string
    paidBy: [ "'operator'", "'tenant'" ]
    providerId: string
    source: string
    time: string
  $UsageQuery:
    conversationId?: string
    executionId?: string
    format?: [ "'csv'", "'json'" ]
    from?: string
    groupBy?: string
    paidBy?: [ "'operator'", "'tenant'" ]
    tenant?: string
    to?: string
  $UsageReport: { rows: { Array<0>: $UsageRow } }
  $UsageRow:
    cacheReadTokens: number
    cacheWriteTokens: number
    calls: number
    costUsd?: number
    day?: string
    estimatedTokens: number
    execution?: string
    harnessTokens: number
    inputTokens: number
    metadata?: { "[string]": [ "null", string ] }
    model?: [ "null", string ]
    outputTokens: number
    paidBy?: [ "'operator'", "'tenant'" ]
    pricedCostUsd?: number
    provider?: string
    source?: string
    tenant?: string
    unpricedTokens: number
  $UsageSum: { amounts: $UsageAmounts, group: { Array<0>: [ "null", string ] } }
  $UsageSumQuery:
    conversationId?: string
    executionId?: string
    from?: string
    groupBy:
      Array<0>:
        - "'day'"
        - "'executionId'"
        - "'model'"
        - "'paidBy'"
        - "'providerId'"
        - "'source'"
        - "'tenant'"
        - { label: string }
    limit: number
    paidBy?: [ "'operator'", "'tenant'" ]
    tenant?: string
    to?: string
  $Validation:
    issues:
      Array<0>:
        message: string
        path?: { Array<0>: [ string, number, symbol, { key: [ string, number, symbol ] } ] }
  $Webhook:
    createdAt: string
    events: $CreateWebhookRequest.events
    id: string
    lastDeliveredAt?: string
    lastFailure?: { message: string, status?: number, time: string }
    url: string
  $WebhookDelivery:
    attempts: number
    id: string
    lastFailure?: { message: string, status?: number, time: string }
    nextAttemptAt?: string
    payload: $WebhookPayload
  $WebhookDeliveryPage: { deliveries: { Array<0>: $WebhookDelivery }, nextCursor: [ "null", string ] }
  $WebhookDeliveryQuery: { cursor?: string, limit?: number, state?: [ "'abandoned'", "'pending'" ] }
  $WebhookOptions:
    allowPrivateTargets?: boolean
    retryDelaysMs?: { Array<0>: number }
    timeoutMs?: number
  $WebhookPage: { nextCursor: [ "null", string ], webhooks: { Array<0>: $Webhook } }
  $WebhookPayload:
    data:
      action?: $Action
      actionId?: string
      check?: { attempts: number, passed: boolean }
      conversationId: string
      error?: $ExecutionError
      executionId: string
      finalOutput?: string
      finalOutputTruncated?: boolean
      metadata?: $JsonObject
      omitted?: { Array<0>: string }
      providerId: string
      result?: $Json
      sequence: number
      usage?: $Usage
    timestamp: string
    type: $CreateWebhookRequest.events2
  $Workspace:
    - git:
        credentials?: { password: string, username: string }
        ref?: string
        submodules?: boolean
        url: string
    - { path: string }
  $WorkspacePage:
    files: { Array<0>: { bytes: number, kind: [ "'file'", "'link'" ], path: string } }
    nextCursor: [ "null", string ]
  $applyEvent: { (): { "0": $Store.findExecution()2, "1": $EventSchema, returns: $Execution } }
  $cursorOf: { (): { "0": { executionId: string, sequence: number }, returns: string } }
  $foldEvents: { (): { "0": { Iterable<0>: $EventSchema }, returns: $Store.findExecution()2 } }
  $isTerminalState: { (): { "0": $ExecutionState, returns: boolean } }
