import { loadSettings } from '../config/settings.ts';
import { print } from '../connect.ts';
import { interruption } from '../exit.ts';
import { AGENT } from '../harnesses.ts';
import { type ProviderReport, reportOn } from '../provider-report.ts';
import { spinning } from '../terminal/spinner.ts';
import { printable, table } from '../terminal/text.ts';
import { isolationOf, onOwnNetwork, withLocalClient } from '../wiring.ts';

const PROOF_STATES = {
  pending: 'trial before first use',
  running: 'trial running',
  passed: 'trial passed',
  failed: 'trial FAILED',
};

export async function providers(options: { json?: boolean; config?: string }): Promise<void> {
  const settings = await loadSettings(options.config);
  const signal = interruption();
  const { sandbox } = await isolationOf(onOwnNetwork(settings));
  const reports = await withLocalClient(settings, { sandbox }, (client) =>
    spinning(
      'Asking each harness',
      Promise.race([
        Promise.all(settings.providers.map((provider) => reportOn(client, provider))),
        aborted(signal),
      ]),
    ),
  );
  print(options, { providers: reports }, printable(describe(reports)));
}

function aborted(signal: AbortSignal): Promise<never> {
  signal.throwIfAborted();
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

function describe(reports: ProviderReport[]): string {
  const yesOrNo = (fact: boolean): string => (fact ? 'yes' : 'no');
  const rows = reports.map((report) => [
    report.id,
    yesOrNo(report.readiness.installed),
    versionOf(report),
    yesOrNo(report.readiness.authenticated),
  ]);
  const steps = reports.flatMap(({ id, todo }) => todo.map((step) => `${id}: ${step}`));
  return [table([['PROVIDER', 'INSTALLED', 'VERSION', 'SIGNED IN'], ...rows]), steps.join('\n')]
    .join('\n\n')
    .trimEnd();
}

function versionOf({
  id,
  readiness: { installed, version = 'unknown', policyProof },
  testedVersion,
}: ProviderReport): string {
  if (id === AGENT.id) return 'built in';
  if (!installed || (!testedVersion && version === 'unknown')) return '-';
  if (!testedVersion) return `${version} (untested)`;
  if (version === testedVersion) return `${version} (tested)`;
  const proof = policyProof ? `; ${PROOF_STATES[policyProof.state]}` : '';
  return `${version} (not the tested ${testedVersion}${proof})`;
}
