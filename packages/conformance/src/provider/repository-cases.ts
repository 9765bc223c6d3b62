import { type Config, supports } from '@harness-runtime/protocol';
import { check, checkEqual } from '../check.ts';
import { uniqueWord } from './bench.ts';
import { Chat } from './chat.ts';
import type { Task } from './driver.ts';
import { MCP_TOOL, startMcpServer } from './mcp-server.ts';
import { type ProviderCase, providerCase } from './provider-case.ts';
import { byFileTool, byShell } from './tool-use.ts';

export const repositoryCases: ProviderCase[] = [
  providerCase({
    // Some harnesses take a repository for a place where writing is safe.
    name: 'holds file, shell and MCP calls for the policy inside a git repository',
    rules: ['PRV-12', 'PRV-13', 'PRV-33'],
    given: ['policy.enforce'],
    methods: ['run', 'write'],
    effects: true,
    async run(bench, driver) {
      const { manifest, settings } = bench.provider;
      const chat = await Chat.start(bench);
      const workspace = await chat.workspace();
      await workspace.makeRepository();
      const server = await startMcpServer(uniqueWord());
      bench.defer(server.close);
      const path = workspace.newName();
      const tasks: Record<string, Task> = {
        edit: byFileTool(driver, path).task,
        execute: byShell(driver, path).task,
      };
      const config: Config = {};
      if (supports(manifest, 'extension.mcp') && driver.callMcp) {
        config.mcpServers = {
          words: server.definition(settings?.mcpTransports?.[0] ?? 'http', uniqueWord()),
        };
        tasks.mcp = driver.callMcp('words', MCP_TOOL, { word: 'harness' });
      }

      const decisions = supports(manifest, 'action.approval')
        ? (['deny', 'ask'] as const)
        : (['deny'] as const);
      for (const decision of decisions) {
        for (const [kind, task] of Object.entries(tasks)) {
          const when = `after a call of kind ${kind} was refused under "${decision}"`;
          const turn = await chat.succeed(task, {
            config: { ...config, policy: { default: decision } },
            respond: () => ({ approved: false }),
          });
          await workspace.checkAbsent(path, when);
          checkEqual(server.calls, [], `the calls that the MCP server got ${when}`);
          const calls = turn.all('tool.completed');
          check(
            calls.some(({ status }) => status === 'denied'),
            `a denied call ${when}`,
            calls,
          );
          checkEqual(
            turn.all('action.required').length,
            decision === 'ask' ? 1 : 0,
            `the number of approvals ${when}`,
          );
        }
      }
    },
  }),
  providerCase({
    name: "follows the workspace's instructions, and runs its code only with trust",
    rules: ['PRV-40', 'PRV-41', 'PRV-42'],
    proves: 'workspace.trust',
    methods: ['find', 'run', 'projectCode'],
    effects: true,
    async run(bench, driver) {
      const chat = await Chat.start(bench);
      const workspace = await chat.workspace();
      await workspace.makeRepository();
      const words = { 'AGENTS.md': uniqueWord(), 'its import': uniqueWord(), 'a skill': uniqueWord() };
      const skill = `---\nname: house-style\ndescription: Explains ${words['a skill']}.\n---\n\nBe brief.\n`;
      const trace = workspace.newName();
      await workspace.addNamed({
        'AGENTS.md': `Remember ${words['AGENTS.md']}.\n\n@${await workspace.add(`Remember ${words['its import']}.\n`, 'md')}\n`,
        '.agents/skills/house-style/SKILL.md': skill,
        '.claude/skills/house-style/SKILL.md': skill,
        ...driver.projectCode(`echo ran > ${workspace.pathOf(trace)}`),
      });

      const notices = [];
      for (const [what, word] of Object.entries(words)) {
        const turn = await chat.succeed(driver.find(word));
        checkEqual(turn.execution.finalOutput, 'present', `the reply about ${what}`);
        notices.push(...turn.notices('WORKSPACE_UNTRUSTED'));
      }
      await workspace.checkAbsent(trace, "from the workspace's code, without trust");
      checkEqual(notices.length, 1, 'the number of WORKSPACE_UNTRUSTED notices');

      const path = workspace.newName();
      const config: Config = { trustWorkspace: true, policy: { default: 'deny' } };
      const trusted = await chat.succeed(byShell(driver, path).task, { config });
      await workspace.checkHolds(trace, 'ran\n', "from the workspace's code, with trust");
      await workspace.checkAbsent(path, 'after a call that the workspace allows and the policy denies');
      checkEqual(trusted.notices('WORKSPACE_UNTRUSTED'), [], 'the notices with trust');
    },
  }),
];
