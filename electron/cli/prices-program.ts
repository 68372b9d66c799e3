import { type Command, InvalidArgumentError } from 'commander';
import { commandsOf } from './input/options.ts';

const commands = () => import('./commands/prices.ts');

function rate(given: string): number {
  const value = given.trim() ? Number(given.replace(/^\$/, '')) : Number.NaN;
  if (Number.isFinite(value) && value >= 0) return value;
  throw new InvalidArgumentError('Give dollars for a million tokens, such as 2.5 or 0.');
}

export function addPriceCommands(program: Command): void {
  const prices = program.command('prices').description('change the prices of models, for past calls too');
  const command = commandsOf(prices);

  command('update', 'fetch the newest price list').action(async (options) => (await commands()).update(options));

  command('set <model>', 'give a model your own price, in dollars for a million tokens')
    .requiredOption('--input <USD>', 'uncached input', rate)
    .requiredOption('--output <USD>', 'output', rate)
    .option('--cache-read <USD>', 'reads from the cache (default: as input)', rate)
    .option('--cache-write <USD>', 'writes to the cache (default: as input)', rate)
    .option('--cache-write-long <USD>', 'long-lived writes', rate)
    .action(async (model, options) => (await commands()).set(model, options));

  command('unset <model>', 'remove your price for a model').action(async (model, options) =>
    (await commands()).unset(model, options),
  );
}
