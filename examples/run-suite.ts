import { formatReport, mockDriver, providerSuite, runSuite } from '@harness-runtime/conformance';
import { mock } from '@harness-runtime/provider-mock';

const suite = providerSuite({ provider: mock(), driver: mockDriver });
const report = await runSuite(suite, { only: ['PRV-11', 'usage'] });
process.stdout.write(formatReport(report, 'junit')); // or 'text', 'json'
process.exitCode = report.ok ? 0 : 1;
