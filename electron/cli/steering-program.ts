import type { Command } from 'commander';
import { BREAKPOINT_FORMS, breakpoint } from './input/breakpoints.ts';
import { commandsOf } from './input/options.ts';

const commands = () => import('./commands/steer.ts');

export function addSteeringCommands(program: Command): void {
  const command = commandsOf(program);

  for (const [kind, description] of [
    ['pause', 'hold a run before its next model call'],
    ['step', 'let a paused run make one model call'],
    ['continue', 'let a paused run go on'],
  ] as const) {
    command(`${kind} <run>`, description).action(async (id, options) => (await commands()).control(id, kind, options));
  }

  command('send <run> <text>', 'give the agent a message with its next model call').action(async (id, text, options) =>
    (await commands()).send(id, text, options),
  );

  command('breakpoints <run>', 'show or set what pauses a run by itself')
    .argument('[breakpoints...]', `${BREAKPOINT_FORMS}; NAME=off removes one`, breakpoint, {})
    .option('--clear', 'remove those that are set')
    .action(async (id, changes, options) => (await commands()).breakpoints(id, changes, options));
}
