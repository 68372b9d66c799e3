import { msg } from '../../../shared/base/messages.ts';
import { applyChange } from '../../../shared/base/text/change.ts';
import { changedLines, type LineChanges } from '../../../shared/base/text/hunks.ts';
import type { RecitationForm, RunEvent } from '../../../shared/events/events.ts';
import type { IgnoredBy } from '../../../shared/events/handlers.ts';
import { recitePlan } from '../../../shared/plan/recite.ts';
import { type PolicyContext, warn } from '../agent.ts';
import type { RunState } from '../state.ts';
import { say } from '../wording.ts';

const TICKED = /^\s*(?:[-*+]|\d+[.)])\s+\[[xX]\]/;
const DIFF_LINES = 20;

/** Follows the person's edits of the plan, and what the model has been shown of it. */
export class RecitationTracker {
  /** Lines that the person added, until they are ticked or removed. */
  pinned: string[] = [];
  /** Edits that no answered request has carried yet. */
  uncarried: (LineChanges & { seq: number })[] = [];
  /** The plan as at the last answered recitation that is still in the context. */
  planInContext: string | null = null;
  warnedOfMissingPlan = false;
  /** The last recitation, until a reply or a change of plan makes it stale. */
  current: { plan: string; carries: number[]; form: RecitationForm } | null = null;

  /** `plan` is the text before this event. */
  apply(event: RunEvent, plan: string): void {
    switch (event.type) {
      case 'memory_version':
        if (event.file === 'plan') this.planChanged(event, plan, applyChange(plan, event.change));
        break;
      case 'recitation':
        this.current = { plan, carries: event.carries, form: event.form };
        break;
      case 'model_reply':
        if (event.purpose !== 'compaction' && this.current) {
          const { carries, plan: recited } = this.current;
          this.uncarried = this.uncarried.filter(({ seq }) => !carries.includes(seq));
          this.planInContext = recited;
        }
        this.current = null;
        break;
      case 'clearing':
      case 'compaction':
      case 'rollback':
      case 'run_forked':
        this.planInContext = null;
        this.current = null;
        break;
      case 'diagnostic':
        if (event.kind === 'plan_missing') this.warnedOfMissingPlan = true;
        break;
      default:
        event satisfies IgnoredBy<'recitation'>;
    }
  }

  private planChanged({ author, initial, seq }: RunEvent<'memory_version'>, before: string, after: string): void {
    if (after.trim()) this.warnedOfMissingPlan = false;
    if (author === 'person' && !initial) {
      const changes = changedLines(before, after);
      this.uncarried.push({ seq, ...changes });
      this.pinned = this.pinned.concat(changes.added.filter((line) => line.trim() && !TICKED.test(line)));
    }
    const present = new Set(after.split('\n'));
    this.pinned = [...new Set(this.pinned)].filter((line) => present.has(line));
  }
}

/** Puts the plan at the end of the context for the call about to be made. A retry reuses an unchanged one. */
export function recite(agent: PolicyContext): void {
  const { files, recitation, setup } = agent.state;
  if (!files.plan.trim() && !recitation.warnedOfMissingPlan) {
    warn(agent, {
      kind: 'plan_missing',
      message: msg`${setup.memoryPaths.plan} is missing or empty, so there is no plan to recite.`,
      fix: msg`Write the plan in its pane, or restore the file.`,
    });
  }
  if (!setup.settings.context_engineering.recitation_hook.enabled) return;

  const carries = recitation.uncarried.map(({ seq }) => seq);
  if (recitation.current?.plan === files.plan && recitation.current.carries.length === carries.length) return;
  const { text, form } = compose(agent.state);
  const lines = text.split('\n').length;
  agent.journal.record({ type: 'recitation', text, lines, tokens: agent.countTokens(text), form, carries });
}

export function compose({ files, recitation, setup }: RunState): { text: string; form: RecitationForm } {
  const { wording, goal, looseBoxes = false } = setup;
  if (!files.plan.trim()) return { text: say(wording, 'planMissing', { goal }), form: 'full' };

  const hook = setup.settings.context_engineering.recitation_hook;
  const { pinned, uncarried, planInContext } = recitation;
  const short = hook.unchanged_plan === 'short' && hook.inject_position === 'end' && planInContext === files.plan;
  const { text, form } = recitePlan(files.plan, {
    readLines: hook.read_lines,
    longPlan: hook.long_plan,
    short,
    pinned,
    looseBoxes,
  });
  const plan = say(wording, form === 'full' ? 'recitation' : 'recitationExcerpt', { plan: text.trimEnd() });
  if (uncarried.length === 0) return { text: plan, form };
  // An excerpt may not show a removed or ticked line, so it comes with the change itself.
  const edit =
    form === 'full' ? say(wording, 'personEditedWhole') : say(wording, 'personEdited', { diff: diffOf(uncarried) });
  return { text: `${edit}\n${plan}`, form };
}

function diffOf(edits: readonly LineChanges[]): string {
  const listed = (label: string, all: string[]): string[] => {
    const lines = all.filter((line) => line.trim());
    const more = lines.length > DIFF_LINES ? [`${label}: ${lines.length - DIFF_LINES} more lines`] : [];
    return [...lines.slice(0, DIFF_LINES).map((line) => `${label}: ${line}`), ...more];
  };
  const lines = edits.flatMap(({ added, removed }) => [...listed('removed', removed), ...listed('added', added)]);
  return lines.join('\n') || 'blank lines only';
}
