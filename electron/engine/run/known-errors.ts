import { knownFixes, withLessons } from '../../../shared/analysis/known-errors/notebook.ts';
import { UserError } from '../../../shared/base/errors.ts';
import { type Merge, mergeText } from '../../../shared/base/text/merge.ts';
import { isUnseen } from '../../../shared/memory/unseen.ts';
import type { AgentTools } from '../../agent/agent.ts';
import { say } from '../../agent/wording.ts';
import type { Host } from '../../host/host.ts';
import { errorsPath, readErrors, updateErrors } from './errors-file.ts';
import { longTermOf } from './long-term.ts';
import type { OpenRun } from './open-run.ts';
import { unseenBy } from './unseen.ts';

/** errors.md: one file for all runs, which the person may edit at any time. */
export class KnownErrors {
  readonly path: string;

  constructor(private readonly host: Host) {
    this.path = errorsPath(host);
  }

  read(): string {
    return readErrors(this.host);
  }

  /** Lays the person's change from `base` to `text` over the file as it is now. */
  save(base: string, text: string): Merge {
    return updateErrors(this.host, (current) => mergeText({ base, person: text, other: current }));
  }

  /** Adds the known fix to a failed call's result, where a replay will find it. */
  recalling(tools: AgentTools, open: OpenRun): AgentTools {
    const { settings, wording } = open.state.setup;
    if (!settings.context_engineering.known_errors.enabled) return tools;
    return {
      intent: (call) => tools.intent(call),
      run: async (call) => {
        const result = await tools.run(call);
        if (result.outcome !== 'error') return result;
        const fix = this.tolerating(open, () => this.fixFor(open, call.name, open.mask(result.text)));
        if (!fix) return result;
        // The tool's own hint stays last.
        const text = result.text.replace(/(?=\nNext: .*$)|$/, () => `\n${say(wording, 'knownFix', { fix })}`);
        return { ...result, text, effect: { ...result.effect, knownFix: fix } };
      },
    };
  }

  learnFrom(open: OpenRun): void {
    const { failures, setup } = open.state;
    if (failures.lessons.length === 0 || !setup.settings.context_engineering.known_errors.enabled) return;
    const origin = { run: open.run.id, date: new Date().toISOString().slice(0, 10), workspace: setup.workspace };
    this.tolerating(open, () => {
      // Reading places the entries, so that this workspace's own are known.
      this.read();
      updateErrors(this.host, (current) => ({ text: withLessons(current, failures.lessons, origin) }));
    });
  }

  private fixFor({ run, state }: OpenRun, tool: string, result: string): string | undefined {
    const entries = knownFixes(this.read(), state.setup.workspace, tool, result);
    const unseen = entries.length > 0 && unseenBy(this.host.store, run);
    return entries.find(
      ({ text, workspace, seen, isFixLearned }) =>
        !(unseen && isFixLearned && isUnseen(unseen, seen)) && !longTermOf(this.host).isForgotten(text, workspace),
    )?.fix;
  }

  private tolerating<T>(open: OpenRun, work: () => T): T | null {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      open.warnOfMemory(error.words, error.advice);
      return null;
    }
  }
}
