import { type Command, Option } from 'commander';
import { RECORD_KINDS, SEARCH_MODES, WRITTEN_KINDS } from '../../shared/memory/long-term.ts';
import { commandsOf, wholeNumber } from './input/options.ts';

export function addMemoryCommands(program: Command): void {
  const memory = program.command('memory').description('use the long-term memory that runs and other agents share');
  const load = () => import('./commands/memory.ts');
  const command = commandsOf(memory);
  const scoped = (usage: string, description: string, byDefault = 'this folder'): Command =>
    command(usage, description)
      .option('--workspace <DIR>', `the workspace (default: ${byDefault})`)
      .addOption(new Option('--global', 'the global scope alone').conflicts('workspace'));
  const reading = (usage: string, description: string): Command =>
    scoped(usage, description).addOption(new Option('--all', 'every workspace').conflicts(['workspace', 'global']));
  const kind = (kinds: readonly string[], description: string): Option =>
    new Option('--kind <KIND>', description).choices(kinds);

  scoped('add <text...>', 'remember a fact')
    .addOption(kind(WRITTEN_KINDS, 'what it is').default('note'))
    .option('--source <TEXT>', 'where it comes from')
    .action(async (words, options) => (await load()).add(words.join(' '), options));
  reading('search <query...>', 'find records, and print their ids and previews')
    .addOption(new Option('--mode <MODE>', 'default: hybrid where there is an index').choices(SEARCH_MODES))
    .addOption(kind(RECORD_KINDS, 'only this kind'))
    .option('--limit <N>', 'the most hits to print', wholeNumber(1, 100), 10)
    .action(async (words, options) => (await load()).search(words.join(' '), options));
  scoped('get <ids...>', 'print whole records; "profile" gathers the preferences', 'any').action(async (ids, options) =>
    (await load()).get(ids, options),
  );
  reading('list', 'list records, newest first')
    .addOption(kind(RECORD_KINDS, 'only this kind'))
    .option('--forgotten', 'the forgotten ones instead')
    .option('--limit <N>', 'the most to print', wholeNumber(1), 50)
    .action(async (options) => (await load()).list(options));
  command('edit <id> <text...>', 'change a record, in its Markdown file if it has one').action(
    async (id, words, options) => (await load()).edit(id, words.join(' '), options),
  );
  command('link <id> <to>', 'link a record to another, or to a named entity')
    .option('--relation <TEXT>', 'default: related to')
    .action(async (id, to, options) => (await load()).link(id, to, options));
  command('share <id>', 'let every workspace read a record').action(async (id, options) =>
    (await load()).share(id, options),
  );
  command('forget <id>', 'hide a record from every agent').action(async (id, options) =>
    (await load()).forget(id, options),
  );
  command('restore <id>', 'bring back a forgotten record').action(async (id, options) =>
    (await load()).restore(id, options),
  );
  command('erase <id>', 'erase a record for good, from the runs’ Markdown files too').action(async (id, options) =>
    (await load()).erase(id, options),
  );
  reading('sql <select>', 'run one SELECT on the tables memories, links and history').action(async (select, options) =>
    (await load()).sql(select, options),
  );
  scoped('ingest <run>', 'take in a past run, an imported one too', 'the run’s own').action(async (id, options) =>
    (await load()).ingestCommand(id, options),
  );
  command('index', 'estimate what embedding the records would cost, and with --yes do it')
    .option('--base-url <URL>', 'an OpenAI-compatible server (default: that of the present index)')
    .option('--model <ID>', 'its embedding model')
    .option('--api-key-env <NAME>', 'the variable that holds its key')
    .option('--headers-env <NAME>', 'a variable that holds more headers, one "Name: value" a line')
    .option('--yes', 'send the records, and build the index')
    .addOption(new Option('--remove', 'drop the index').conflicts('yes'))
    .action(async (options) => (await import('./commands/memory-index.ts')).memoryIndex(options));
}
