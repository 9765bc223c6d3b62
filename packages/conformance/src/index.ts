export { formatReport, formatResult, type ReportFormat } from './format-report.ts';
export { registerSuite, type TestRunner } from './register-suite.ts';
export { type RunSuiteOptions, runSuite } from './run-suite.ts';
export type { Case, CaseContext, CaseResult, Report, Suite } from './suite.ts';
