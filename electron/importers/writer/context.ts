import { saidOf } from '../../../shared/base/messages.ts';
import type { RecitationForm } from '../../../shared/events/events.ts';
import { MEMORY_FILE_NAMES } from '../../../shared/memory/memory-files.ts';
import type { Step } from '../contract/steps.ts';
import { noteShown } from './carried-edits.ts';
import { noteRecitation } from './recited.ts';
import type { RunJournal } from './run-journal.ts';

const PLAN_HEADING = /^#{1,2} +Task Plan\b/im;
const PLAN_ITEM = /^[ \t]*(?:[-*+] \[[ xX]\] |#{2,4} Phase )/m;
/** Instructions that show what a plan should look like are not the plan. */
const INSTRUCTIONS = /instruction|system|skill|summary/i;
const LINES_OF_PROOF = 3;

/** Running a tokenizer over a whole log would take longer than all the rest of an import. */
export function roughTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

export function recordContext(journal: RunJournal, step: Step<'context'>, returnsTo?: number): void {
  const { label, text, recitation } = step;
  const carried = INSTRUCTIONS.test(label) ? null : formOfPlanIn(text, journal);
  const form = carried ?? (recitation ? 'short' : null);
  if (!form) {
    journal.record({ type: 'notice', kind: 'injected', text, label, ...(returnsTo && { returnsTo }), ...saidOf(step) });
    return;
  }
  // A hook that fires around a tool call belongs with that call.
  if (journal.state.openTools === 0) journal.openTurn();
  const lines = text.trim().split('\n').length;
  noteRecitation(journal.agent, roughTokens(text));
  journal.record({
    type: 'recitation',
    text,
    lines,
    tokens: roughTokens(text),
    form,
    carries: noteShown(journal, text, MEMORY_FILE_NAMES.plan),
  });
}

function formOfPlanIn(text: string, { state, run, nextSeq }: RunJournal): RecitationForm | null {
  const plan = state.files.plan ? run.memory.textAt('plan', nextSeq) : '';
  const lines = plan.split('\n').flatMap((line) => (line.trim().length > 3 ? [line.trim()] : []));
  const carried = new Set(text.split('\n').map((line) => line.trim()));
  const found = lines.filter((line) => carried.has(line)).length;
  if (found > 0 && found === lines.length) return 'full';
  const looksLikePlan = PLAN_HEADING.test(text) || (text.includes('task_plan.md') && PLAN_ITEM.test(text));
  return found >= LINES_OF_PROOF || looksLikePlan ? 'first_lines' : null;
}
