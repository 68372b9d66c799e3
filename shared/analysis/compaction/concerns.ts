import { preview } from '../../base/format.ts';
import { paced } from '../../base/pacing.ts';
import type { RunEvent } from '../../events/events.ts';
import { MEMORY_FILES } from '../../memory/memory-files.ts';
import { wordsOfItem } from '../../memory/own-plan.ts';
import type { SourceId } from '../../memory/sources.ts';
import { boxOn } from '../../plan/boxes.ts';
import type { CarriedItem } from '../../run/ledger/types.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { tidyPath } from '../../run/tool-calls/paths.ts';
import { subjectOf } from '../../run/tool-calls/subject.ts';
import { attemptOf } from '../detectors/attempts.ts';
import type { Concern, ConcernKind, KeptIn } from './types.ts';

type Compaction = RunEvent<'compaction'>;

/** A concern, with the phrases of which any one names it. */
interface Sought extends Omit<Concern, 'namedIn'> {
  phrases: string[];
}

const KINDS: ConcernKind[] = ['instruction', 'plan_item', 'file', 'error'];
const TEXT_LENGTH = 240;
/** The latest of each kind are kept, since a long session may have thousands. */
const MOST_OF_A_KIND = 300;
/** A shorter sentence, such as "ok", instructs nothing and would be found anywhere. */
const LEAST_SENTENCE = 8;
const CODE_BLOCK = /^ *```[\s\S]*?(?:^ *```|$(?![\s\S]))/gm;
const SENTENCE_END = /\n+|(?<=[.!?])\s+(?=\p{Lu})|(?<=[。！？])/u;
const COMPLAINT = /error|fail|exception|denied|not found|cannot|no such/i;

/** The instructions, open plan items, changed files and unresolved errors of the agent, and what still names each. */
export async function concernsAt(
  run: RunReader,
  event: Compaction,
  stayed: readonly CarriedItem[],
): Promise<Concern[]> {
  const sources = [...MEMORY_FILES.map((file) => run.memory.source(file)), ...run.memory.notes()];
  // An agent's own list is in its context alone, and leaves with the rest.
  const files = sources.filter(({ kind }) => kind === 'planning' || kind === 'file');
  const keepers: [KeptIn, string][] = [
    [{ kept: 'summary' }, plain(event.summary)],
    ...files.map(({ id, name }): [KeptIn, string] => [{ file: name }, plain(run.memory.textAt(id, event.seq))]),
  ];
  const plans = sources.filter(({ id, kind }) => id === 'plan' || kind === 'list');
  const prompts = new Set(stayed.filter(({ origin }) => origin === 'person').map(({ seq }) => seq));
  const sought = [...(await inHistory(run, event)), ...plans.flatMap(({ id }) => openItems(run, id, event))];
  const kept = KINDS.flatMap((kind) => sought.filter((each) => each.kind === kind).slice(-MOST_OF_A_KIND));
  return kept.map(({ phrases, ...concern }) => {
    const wanted = phrases.map(plain).filter(Boolean);
    const namedIn = keepers
      .filter(([, text]) => wanted.some((phrase) => names(text, phrase)))
      .map(([keeper]) => keeper);
    const isKept = concern.kind === 'instruction' && prompts.has(concern.row);
    return {
      ...concern,
      text: preview(concern.text, TEXT_LENGTH),
      namedIn: isKept ? [{ kept: 'context' }] : namedIn,
    };
  });
}

async function inHistory(run: RunReader, { seq, agent }: Compaction): Promise<Sought[]> {
  const { workspace } = run.setup();
  const rollbacks = run.log.ofType('rollback').filter((rollback) => rollback.seq < seq);
  const calls = new Map<number, RunEvent<'tool_call'>>();
  /** By what each is about, so that it counts once and a success can end an error. */
  const found = new Map<string, Sought>();
  const note = (key: string, sought: Sought): void => {
    found.delete(key);
    found.set(key, sought);
  };
  for await (const event of paced(run.log.read({ to: seq }))) {
    if (event.agent !== agent || rollbacks.some(({ to, seq: at }) => event.seq > to && event.seq < at)) continue;
    if (event.type === 'tool_call') calls.set(event.seq, event);
    for (const text of sentencesOf(event))
      note(`said ${plain(text)}`, { kind: 'instruction', text, row: event.seq, turn: event.turn, phrases: [text] });
    const call = event.type === 'tool_result' && calls.get(event.call);
    if (!call) continue;
    calls.delete(call.seq);

    const place = { row: call.seq, turn: call.turn };
    const attempt = attemptOf(call, event);
    if (!attempt) continue;
    const { writes, command } = attempt.reading;
    const subject = command ?? subjectOf(call.arguments);
    const aim = `failed ${command === null && writes[0] ? `write ${writes[0].path}` : attempt.action}`;
    if (attempt.failure !== null) {
      const lines = event.text.slice(0, 4000).split('\n');
      const complaint = lines.find((line) => COMPLAINT.test(line))?.replace(/<\/?\w+>/g, '') ?? '';
      const text = [`${call.name} ${preview(subject, TEXT_LENGTH / 2)}`, complaint.trim()].filter(Boolean).join(': ');
      note(aim, { kind: 'error', text, ...place, phrases: [subject, complaint] });
    } else {
      found.delete(aim);
      for (const { path } of writes.filter(({ how }) => how !== 'perhaps')) {
        const text = tidyPath(path, workspace);
        note(`changed ${text}`, { kind: 'file', text, ...place, phrases: [text.split('/').at(-1) ?? text] });
      }
    }
  }
  return [...found.values()];
}

function sentencesOf(event: RunEvent): string[] {
  const isGoal = event.type === 'run_started' && !event.setup.foreign;
  const said = isGoal ? event.setup.goal : event.type === 'user_message' ? event.text : '';
  const sentences = said.replace(CODE_BLOCK, '\n').split(SENTENCE_END);
  return sentences
    .filter((sentence) => !/^\s*#+ /.test(sentence))
    .map((sentence) => sentence.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, '').trim())
    .filter((sentence) => new TextEncoder().encode(plain(sentence)).length >= LEAST_SENTENCE);
}

function openItems(run: RunReader, plan: SourceId, { seq, turn, agent }: Compaction): Sought[] {
  const version = run.memory.versions(plan, run.memory.latestSeq(plan, turn - 1), seq).at(-1);
  if (!version || (plan !== 'plan' && version.agent !== agent)) return [];
  return run.memory
    .textAt(plan, seq)
    .split('\n')
    .flatMap((line): Sought[] => {
      const box = boxOn(line);
      const text = box && !box.done ? (plan === 'plan' ? line.slice(box.to).trim() : wordsOfItem(line)) : '';
      return text
        ? [{ kind: 'plan_item', text, row: version.call ?? version.seq, turn: version.turn, phrases: [text] }]
        : [];
    });
}

/** Case, spacing, Markdown's marks and a closing stop make no difference. */
function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[`*"“”]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!?:;,。！？]$/, '');
}

/** As a phrase of its own: `data.ts` does not name `a.ts`. */
function names(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at !== -1; at = text.indexOf(phrase, at + 1))
    if (!/[\w-]/.test(text[at - 1] ?? '') && !/\w/.test(text[at + phrase.length] ?? '')) return true;
  return false;
}
