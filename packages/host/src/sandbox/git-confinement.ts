import type { GitReach } from '../git/run.ts';
import type { Launch } from '../launch.ts';
import { followLinks } from '../paths.ts';
import { maskAndShow, type Rules } from './confinement.ts';
import { showInstall } from './installs.ts';
import { View } from './view.ts';

const DEVICES = ['/dev/null', '/dev/urandom'];

/** Git follows links and the paths that a `.git` names, so it is shown nothing that their author may not read. */
export async function confineGit(
  rules: Rules,
  dataDir: string,
  { program, args, cwd, env }: Launch,
  { reads, writes, changes }: GitReach,
): Promise<Launch> {
  const view = new View(rules.system);
  await showInstall(view, { command: program }, env.PATH);
  for (const path of reads) view.guard(path);
  if (changes) view.set(changes, 'write');
  const own = await followLinks(writes, '/', { onLink: (link, target) => view.link(link, target) });
  view.set(own, 'write');
  // Under a visible `/`, the links in /proc would lead around every mask.
  view.set('/proc', 'masked');
  await maskAndShow(view, rules, dataDir);
  const { mounts, seals, directories } = view.toArguments();
  return {
    program: rules.bubblewrap.program,
    args: [
      ...['--die-with-parent', '--cap-drop', 'ALL', ...mounts],
      ...DEVICES.flatMap((device) => ['--dev-bind', device, device]),
      ...[...seals, '--chdir', cwd, '--', program, ...args],
    ],
    cwd: '/',
    env,
    directories,
  };
}
