import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { UserError } from '../../../shared/base/errors.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { denial, STOPPED_FIRST } from '../../../shared/run/approval.ts';
import { Declined, requireAccess } from '../external-access.ts';
import { type ProcessOptions, ProcessTree } from '../processes/process-tree.ts';
import { firstPage, KEPT_CHARACTERS, keepable } from '../results/paging.ts';
import { text } from '../support/arguments.ts';
import type { Tool } from '../tool.ts';
import { allowingRule } from './rules.ts';

const LONGEST_COMMAND = 8000;
const parameters = z.object({ command: text });

/** A model writes for bash unless it is told otherwise. */
export function commandDescription(platform: NodeJS.Platform): string {
  const shell =
    platform === 'win32'
      ? ' The shell is cmd.exe on Windows, not bash or PowerShell: use dir, type and %NAME%, on one line.'
      : '';
  return `Run a shell command in the workspace, with no input.${shell} The person may have to approve it.`;
}

export const runCommand: Tool<z.output<typeof parameters>> = {
  name: 'run_command',
  description: commandDescription(process.platform),
  parameters,
  intent: () => ({ writes: true }),

  async run(args, context) {
    const external = requireAccess(context, 'commands');
    const { allow, timeout_seconds: seconds } = external.settings.commands;
    const command = args.command.trim();
    if (command === '' || command.length > LONGEST_COMMAND || command.includes('\0')) {
      throw new UserError(`A command is 1 to ${LONGEST_COMMAND} characters of text.`, 'Put a long script in a file.');
    }
    const approval = await external.approve(command, allowingRule(command, allow));
    if (!approval || context.signal.aborted) {
      throw new Declined(STOPPED_FIRST, 'Repeat the call if you still need it.');
    }
    if (!approval.allowed) throw new Declined(denial(approval.note), 'Go on without it.');
    const launch = { cwd: context.workspace, env: external.childEnv() };
    const { output, how, failed } = await execute(command, launch, seconds, context.signal);
    const next = failed ? 'read the output, and change something before you try again.' : 'carry on with the plan.';
    return firstPage(`The command ${how}`, keepable(output, external.mask), { next, failed });
  },
};

async function execute(
  command: string,
  launch: ProcessOptions,
  seconds: number,
  signal: AbortSignal,
): Promise<{ output: string; how: string; failed: boolean }> {
  const tree = ProcessTree.shell(command, launch);
  let output = '';
  let killedBecause: string | null = null;
  const kill = (reason: string): void => {
    killedBecause ??= reason;
    void tree.kill();
  };
  const onStop = (): void => kill('the run was stopped');
  const timer = setTimeout(() => kill(`it reached the limit of ${seconds} s`), seconds * 1000);
  signal.addEventListener('abort', onStop);
  tree.child.stdin.end();
  for (const stream of [tree.child.stdout, tree.child.stderr]) {
    stream.setEncoding('utf8').on('data', (piece: string) => {
      if (output.length > KEPT_CHARACTERS) return;
      output += piece;
      if (output.length > KEPT_CHARACTERS) kill('it printed too much');
    });
  }
  const { code, how } = await tree.ended;
  clearTimeout(timer);
  signal.removeEventListener('abort', onStop);
  return {
    output: withPlainLineEnds(stripVTControlCharacters(output)).trimEnd(),
    how: killedBecause ? `was killed because ${killedBecause}` : how,
    failed: killedBecause !== null || code !== 0,
  };
}
