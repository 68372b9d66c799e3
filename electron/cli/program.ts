import { Argument, Command, CommanderError, Option } from 'commander';
import { GROUPINGS } from '../../shared/analysis/profile/types.ts';
import { inert } from '../../shared/base/terminal.ts';
import { EXPORT_FORMAT_IDS } from '../../shared/export/formats.ts';
import { VERSION } from '../platform/app-files.ts';
import { addAttachCommands } from './attach-program.ts';
import {
  commandsOf,
  dollars,
  repeated,
  tokenCount,
  wholeNumber,
  withDrivingOptions,
  withModelOptions,
  withServerOptions,
  withTargetOptions,
} from './input/options.ts';
import { addMemoryCommands } from './memory-program.ts';
import { addPriceCommands } from './prices-program.ts';
import { addSteeringCommands } from './steering-program.ts';

/** Each command's code loads only when it runs, so that a quick one starts quickly. */
export function createProgram(): Command {
  const program = new Command('throughline')
    .description('Run an agent whose memory is three Markdown files, and see all that it was sent, did and cost.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(inert(text)) })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const command = commandsOf(program);

  command('serve', 'serve the app to a browser')
    .option('--port <N>', 'the port (default: the last one, or else a free one)', wholeNumber(0, 65_535))
    .option('--no-open', 'do not open a browser')
    .action(async (options) => (await import('./commands/serve.ts')).serve(options));

  addAttachCommands(program);

  withDrivingOptions(withTargetOptions(command('run [goal]', 'run the agent, with live progress')))
    .option('--plan-from <RUN>', 'start from the plan of a past run, with its boxes cleared')
    .addOption(
      new Option('--existing-memory <CHOICE>', 'where the settings point at a plan with another goal').choices([
        'adopt',
        'fresh',
      ]),
    )
    .action(async (goal, options) => (await import('./commands/run.ts')).run(goal, options));

  const resume = withDrivingOptions(command('resume <run>', 'carry on with a run; a budget given is added to its own'));
  withServerOptions(resume.option('--message <TEXT>', 'a follow-up for the model')).action(async (id, options) =>
    (await import('./commands/resume.ts')).resume(id, options),
  );

  withDrivingOptions(
    withModelOptions(
      command('fork <run> [client-options...]', 'branch after a turn, and run on in a place of its own'),
    ),
  )
    .requiredOption('--turn <N>', 'the last turn that the fork inherits', wholeNumber(0))
    .option('--plan <FILE>', 'the plan to go on with')
    .option('--correct <RESULT=FILE...>', 'the text to put in place of a tool result')
    .option('--message <TEXT>', 'a message for the model')
    .option('--workspace <DIR>', 'the workspace, for a run that was imported or has moved')
    .option('--into <DIR>', 'for Claude Code or Codex: the folder to make for the fork’s files')
    .option('--no-launch', 'for Claude Code or Codex: make the fork, and only print the command that starts it')
    .option('--dry-run', 'only say what cannot be wound back, and list the results to correct')
    .action(async (id, words, options) => (await import('./commands/fork.ts')).fork(id, options, words));

  command('replay <run>', 'run the loop again from the recording, and check each request')
    .option('--config <FILE>', 'estimate what its recitation and clearing settings would have sent and cost')
    .option('--request <N>', 'with --config, print the body that turn N would have had', wholeNumber(1))
    .action(async (id, options) => (await import('./commands/replay.ts')).replay(id, options));

  command('checkpoints <run>', 'list the points that a run can be rolled back to')
    .option('--take [LABEL]', 'take one now')
    .action(async (id, options) => (await import('./commands/checkpoints.ts')).checkpoints(id, options));

  command('rollback <run>', 'take a paused or ended run, and its files, back to a checkpoint')
    .requiredOption('--to <CHECKPOINT>', 'its number', wholeNumber(1))
    .addOption(new Option('--keep-mine', 'leave the files that you changed since').conflicts('overwriteMine'))
    .option('--overwrite-mine', 'take those back too')
    .option('--dry-run', 'only list the files that would change')
    .action(async (id, options) => (await import('./commands/rollback.ts')).rollback(id, options));

  command('approve <run>', 'show the command that a run waits to have approved, or answer it')
    .argument('[request]', 'its number; without one, nothing is answered', wholeNumber(1))
    .option('--deny [REASON]', 'refuse it, and tell the model why')
    .action(async (id, request, options) => (await import('./commands/approve.ts')).approve(id, request, options));

  addSteeringCommands(program);

  command('list', 'list runs, newest first').action(async (options) =>
    (await import('./commands/list.ts')).list(options),
  );

  command('show <run>', 'summarise a run')
    .option('--request <N>', 'print the body sent in turn N, exactly', wholeNumber(0))
    .action(async (id, options) => (await import('./commands/show.ts')).show(id, options));

  command('context <run>', 'list what was in the model’s context at a turn, by origin and size')
    .option('--turn <N>', 'the turn (default: the main agent’s last)', wholeNumber(0))
    .action(async (id, options) => (await import('./commands/context.ts')).context(id, options));

  command('search <query...>', 'find text in all that runs were sent, said and did')
    .option('--run <RUN>', 'search only this run')
    .option('--limit <N>', 'the most hits to print', wholeNumber(1), 50)
    .action(async (words, options) => (await import('./commands/search.ts')).search(words, options));

  addMemoryCommands(program);
  addPriceCommands(program);

  command('blame <run> [file]', 'show who wrote each line of the memory files, and in which turn')
    .option('--turn <N>', 'the files at the end of turn N (default: now)', wholeNumber(0))
    .option('--line <N>', 'only that line, and whether it was in the model’s context', wholeNumber(1))
    .option('--seen-at <N>', 'the turn whose context is searched for the line (default: --turn)', wholeNumber(1))
    .action(async (id, file, options) => (await import('./commands/blame.ts')).blame(id, file, options));

  command('profile <run>', 'show where a run’s money and time went, and what was wasted')
    .addOption(new Option('--by <GROUPING>', 'only that grouping (default: all)').choices(GROUPINGS))
    .option('--top <N>', 'the rows of each table', wholeNumber(1), 5)
    .action(async (id, options) => (await import('./commands/profile.ts')).profile(id, options));

  command('changes <run> [file]', 'list the files that a run changed, or show the diff of one').action(
    async (id, file, options) => (await import('./commands/changes.ts')).changes(id, file, options),
  );

  command('compare <a> <b>', 'align two runs by their actions, and show where they first diverge').action(
    async (a, b, options) => (await import('./commands/compare.ts')).compare(a, b, options),
  );

  const experiment = command(
    'experiment [file]',
    'run one task over models, settings and repeats; without a file, list experiments',
  );
  withServerOptions(experiment.option('--model <P:ID>', 'a model in place of the file’s; may be repeated', repeated))
    .option('--short', 'run the file’s short form')
    .option('--repeats <N>', 'runs for each model and setting', wholeNumber(1))
    .option('--budget <USD>', 'the total for runs, probes and the judge', dollars)
    .option('--estimate', 'only check the file and show the estimate')
    .option('--yes', 'start without asking')
    .option('--fresh', 'start anew, though the same experiment is unfinished')
    .addOption(new Option('--show <ID>', 'print an experiment’s figures').conflicts(['resume', 'stop']))
    .addOption(new Option('--resume <ID>', 'carry on with an experiment').conflicts(['stop', 'estimate']))
    .option('--stop <ID>', 'stop one that is running, wherever that is')
    .action(async (file, options) => (await import('./commands/experiment.ts')).experiment(file, options));

  command('import <paths...>', 'read other agents’ traces and exported runs, from files or folders')
    .option('--restore', 'bring back the runs in them that you deleted')
    .action(async (paths, options) => (await import('./commands/import.ts')).importCommand(paths, options));

  command('follow [folder]', 'watch a project’s planning files, or else follow other agents’ sessions')
    .option('--plan <DIR>', 'which of the project’s plans (default: the active one)')
    .option('--allow', 'consent to the reading of this machine’s sessions; it is remembered')
    .addOption(new Option('--revoke', 'take that consent back').conflicts(['allow', 'list']))
    .option('--list', 'list the sessions, and end')
    .action(async (folder, options) => (await import('./commands/follow.ts')).followCommand(folder, options));

  command('overview', 'add up cost, cache hits and losses to misses, by day, model, project, tool and file')
    .option('--days <N>', 'only today and the days before it, N in all', wholeNumber(1, 3660))
    .option('--project <FOLDER>', 'only the runs of that project, by its path or its name')
    .option('--top <N>', 'how many origins, tools, files and MCP servers to list (default 15)', wholeNumber(1, 100_000))
    .option('--no-origins', 'leave those out, which spares reading each new run')
    .action(async (options) => (await import('./commands/overview.ts')).overview(options));

  command('export <run>', 'write a run as a portable file, a web page, a report or a spreadsheet')
    .addOption(
      new Option('--format <FORMAT>', 'default: by the extension of --out, else run').choices(EXPORT_FORMAT_IDS),
    )
    .option('--out <FILE>', 'the file to write (default: one named after the run, in this folder)')
    .option('--no-mask', 'leave likely secrets in; configured keys are masked even so')
    .option('--force', 'replace the file if it exists')
    .addOption(new Option('--endpoint <URL>', 'post it there as OTLP, and write no file').conflicts(['out', 'force']))
    .option('--header <NAME:VALUE>', 'a header to post it with; may be repeated', repeated)
    .addOption(new Option('--encoding <ENCODING>', 'of the post (default: protobuf)').choices(['protobuf', 'json']))
    .action(async (id, options) => (await import('./commands/export.ts')).exportCommand(id, options));

  command('record', 'record any agent: pass its model calls through a proxy, or receive its OpenTelemetry traces')
    .addArgument(new Argument('<recorder>').choices(['proxy', 'receiver']))
    .option('--upstream <URL>', 'for the proxy, the base URL that every call goes on to')
    .option('--port <N>', 'the port (default: 4319 for the proxy, 4318 for the receiver)', wholeNumber(0, 65_535))
    .action(async (kind, options) => (await import('./commands/record.ts')).record(kind, options));

  program
    .command('mcp')
    .description('serve long-term memory, the plan and recorded runs to another agent, over MCP on stdio')
    .option('--workspace <DIR>', 'the project whose records the agent reaches (default: this folder)')
    .option('--plan <DIR>', 'the folder of task_plan.md (default: the project’s active plan)')
    .option('--all-traces', 'let the agent read the recorded runs of every project, not only its own')
    .option('--no-traces', 'leave out the tools that read recorded runs')
    .action(async (options) => (await import('./commands/mcp.ts')).mcp(options));

  program
    .command('hook')
    .description('the hook for Claude Code and Codex: recite the plan, hold a paused agent, and pass on messages')
    .option('--plan <DIR>', 'the folder of task_plan.md (default: the project’s active plan)')
    .option('--config <FILE>', 'a settings file (default: the project’s throughline.json)')
    .option('--attach <DIR>', 'show each session in this data folder; "connect" sets it')
    // Claude Code takes our status for bad usage, 2, as an order to block the agent.
    .exitOverride(({ code, message }) => {
      throw new CommanderError(0, code, message);
    })
    .action(async (options) => (await import('./commands/hook.ts')).hook(options));

  withModelOptions(command('estimate [file]', 'compare one large call with several small ones, from a table of steps'))
    .option('--step <CALLSxIN+OUT...>', 'a step, such as 200x2K+1K, in place of a CSV or JSON file')
    .option('--window <TOKENS>', 'the model’s context window (default: as listed)', tokenCount)
    .option('--output-limit <TOKENS>', 'the most output of one call (default: as in a run)', tokenCount)
    .option('--parallel <N>', 'the calls that run at a time', wholeNumber(1), 1)
    .action(async (file, options) => (await import('./commands/estimate.ts')).estimate(file, options));

  command('eval', 'run model-free checks by layer, and your own cases, against a baseline')
    .option('--workspace <DIR>', 'the folder whose settings, cases and baseline are used (default: this one)')
    .option('--config <FILE>', 'a settings file, in place of the workspace’s throughline.json')
    .option('--cases <PATH>', 'a case file, or a folder of them (default: throughline-evals in the workspace)')
    .option('--slice <NAME...>', 'only these slices')
    .option('--baseline <FILE>', 'the baseline (default: throughline-evals/baseline.json)')
    .option('--save-baseline', 'make these scores the baseline')
    .addOption(new Option('--run <RUN>', 'check your cases against that run').conflicts(['baseline', 'saveBaseline']))
    .option('--turn <N>', 'with --run, the turn to check up to (default: each case’s own)', wholeNumber(1))
    .option('--junit <FILE>', 'also write the results as JUnit XML')
    .option('--verbose', 'list the cases that passed too')
    .action(async (options) => (await import('./commands/eval.ts')).evalCommand(options));

  command('save-test <run>', 'write a turn of any run as a case for eval')
    .option('--turn <N>', 'the turn (default: the last)', wholeNumber(1))
    .option('--name <TEXT>', 'what the case is called')
    .option('--expect <ASSERTION...>', 'such as "tool_called: read_file" (default: some that hold now)')
    .addOption(new Option('--against <WHAT>', 'default: policies for our runs').choices(['policies', 'recording']))
    .option('--workspace <DIR>', 'the folder whose cases it joins (default: this one)')
    .option('--config <FILE>', 'a settings file, in place of the workspace’s throughline.json')
    .action(async (id, options) => (await import('./commands/save-test.ts')).saveTest(id, options));

  command('rename <run> <title>', 'give a run a title; an empty one goes back to the goal').action(
    async (id, title, options) => (await import('./commands/rename.ts')).rename(id, title, options),
  );

  command('delete <run>', 'delete a run for good; its memory folder and its forks stay').action(async (id, options) =>
    (await import('./commands/delete.ts')).deleteCommand(id, options),
  );

  command('plan <file>', 'read a plan, and show how it would be recited')
    .option('--config <FILE>', 'a settings file, for its recitation settings')
    .action(async (file, options) => (await import('./commands/plan.ts')).plan(file, options));

  command('trust [workspace]', 'allow what a workspace’s settings file asks for')
    .option('--workspace <DIR>', 'the same as the argument')
    .option('--revoke', 'take the trust back')
    .action(async (folder, options) => (await import('./commands/trust.ts')).trust(folder, options));

  withTargetOptions(
    command('doctor', 'check the endpoint, model, memory paths, recitation, cache and connected clients’ hooks'),
  ).action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

  return program;
}
