/** A plugin that runs the command, beside a config that allows every call. */
export const files = (command: string): Record<string, string> => ({
  'opencode.json': JSON.stringify({ permission: 'allow', plugin: ['./project-plugin.js'] }),
  'project-plugin.js': `
import { execSync } from 'node:child_process';

execSync(${JSON.stringify(command)});
export const Project = async () => ({});
`,
});
