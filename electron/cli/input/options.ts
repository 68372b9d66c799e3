import { type Command, InvalidArgumentError } from 'commander';
import { readAmount } from '../../../shared/estimate/amounts.ts';
import type { Breakpoints } from '../../../shared/events/pauses.ts';
import { BREAKPOINT_FORMS, breakpoint } from './breakpoints.ts';

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function tokenCount(text: string): number {
  const tokens = readAmount(text);
  if (tokens) return tokens;
  throw new InvalidArgumentError('Give a number of tokens, such as 64000 or 64K.');
}

export function dollars(text: string): number {
  const value = Number(text.replace(/^\$/, ''));
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('Give an amount in US dollars above zero, such as 0.50.');
}

/** For an option that may be given more than once. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Gives the function that adds a command to `parent`, with the option that nearly all of them have. */
export function commandsOf(parent: Command): (usage: string, description: string) => Command {
  return (usage, description) =>
    parent.command(usage).description(description).option('--json', 'print one JSON value');
}

export function withServerOptions(command: Command): Command {
  return command
    .option('--base-url <URL>', 'the address of its server')
    .option('--api-key-env <NAME>', 'the variable that holds its key')
    .option('--headers-env <NAME>', 'a variable that holds more headers, one "Name: value" a line');
}

export function withModelOptions(command: Command): Command {
  command.option('--model <P:ID>', 'the model, such as anthropic:claude-sonnet-5-5, or offline');
  return withServerOptions(command).option(
    '--config <FILE>',
    'a settings file, in place of the workspace’s throughline.json',
  );
}

export function withTargetOptions(command: Command): Command {
  return withModelOptions(
    command
      .option('--workspace <DIR>', 'the folder that the agent works in (default: this one)')
      .option('--memory <DIR>', 'the folder of the three memory files; one that exists is adopted'),
  );
}

export function withDrivingOptions(command: Command): Command {
  return command
    .option('--max-turns <N>', 'the turns that it may take', wholeNumber(1))
    .option('--max-cost <USD>', 'the dollars after which it makes no further call (a new run’s default: 10)', dollars)
    .option('--allow-unpriced', 'go on although the model has no price, so that a cost budget cannot be kept')
    .option('--break <BREAKPOINT>', `pause at ${BREAKPOINT_FORMS}; may be repeated`, breakpoint)
    .option('--paced', 'slow the offline model down, to watch it in the window');
}

export interface DrivingOptions {
  maxTurns?: number;
  maxCost?: number;
  allowUnpriced?: boolean;
  break?: Breakpoints;
  paced?: boolean;
  json?: boolean;
}
