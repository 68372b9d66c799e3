import { LRUCache } from 'lru-cache';
import { type Message, msg } from '../../base/messages.ts';
import type { RunEvent } from '../../events/events.ts';
import type { IgnoredBy } from '../../events/handlers.ts';
import type { Provenance } from '../../events/request.ts';
import { isDenial } from '../../run/approval.ts';
import { type CallEvent, describeAction, isEdit, isNote, isWait } from '../../run/tool-calls/actions.ts';
import type { NamedCall } from '../../run/tool-calls/arguments.ts';
import { canonicalArguments } from '../compare/arguments.ts';

/** The occurrence at which sameness becomes a loop. */
export const LOOP_AT = 3;
/** Occurrences more calls apart than this are errands, not a loop. */
const NEAR_CALLS = 40;
const REMEMBERED_CALLS = 500;

const GENERATED = new RegExp(
  [
    '\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b',
    '\\b(?:\\d{4}-\\d\\d-\\d\\d[T ])?\\d\\d?:\\d\\d:\\d\\d(?:[.,]\\d+)?(?:Z|[+-]\\d\\d:?\\d\\d)?',
    '\\b1\\d{9}(?:\\d{3}|\\.\\d+)?\\b',
    '\\b\\d+(?:\\.\\d+)? ?(?:ms|s|secs?|seconds)\\b',
    '\\b0x[\\da-f]{6,}\\b',
    '\\b(?=[a-f]{0,63}\\d)(?=\\d{0,63}[a-f])[\\da-f]{8,64}\\b',
    '\\b(?:req|call|msg|toolu|resp|run|tmp)[_-]?(?=[a-z]{0,40}\\d)[a-z\\d]{6,}\\b',
    '\\b(?:request|trace|chunk|span|correlation)[ _-]?id\\W{1,4}[\\w-]+',
  ].join('|'),
  'gi',
);

export function isSameResult(a: string, b: string): boolean {
  if (a === b) return true;
  const mayDifferOnlyInIds = Math.abs(a.length - b.length) < 64 + a.length / 10;
  return mayDifferOnlyInIds && a.replace(GENERATED, '#') === b.replace(GENERATED, '#');
}

interface Known {
  text: string;
  /** The calls in a row, of this tool and these arguments, that gave this result. */
  occurrences: readonly Provenance[];
  /** Its place among all calls. */
  at: number;
  kind: 'edit' | 'note' | 'memory_read' | 'look';
}

export interface Repeat {
  /** `same` is one call giving one result again and again; `stale` is a stretch of calls that bring nothing new. */
  kind: 'same' | 'stale';
  call: CallEvent;
  count: number;
  occurrences: readonly Provenance[];
  /** False where it goes on with a loop that was found already. */
  opens: boolean;
}

/** Counts sameness, not steps, in one agent's calls. Its maps hold values that are never changed in place. */
export class Sameness {
  /** Calls in a row that brought nothing new. */
  stale = 0;
  staleLimit = 8;
  private readonly open = new Map<number, CallEvent>();
  private readonly known = new LRUCache<string, Known>({ max: REMEMBERED_CALLS });
  private calls = 0;
  private lastRepeatAt = Number.NEGATIVE_INFINITY;

  /** Returns the repeat that this event is, if it is one. */
  see(event: RunEvent): Repeat | null {
    switch (event.type) {
      case 'run_started':
      case 'run_forked':
        this.staleLimit = event.setup.settings.context_engineering.loop_guard.max_sequential_tool_calls;
        if (event.type === 'run_forked' && event.corrections.length > 0) this.startOver();
        break;
      case 'user_message':
      case 'run_ended':
        this.startOver();
        break;
      case 'memory_version':
        if (event.file !== 'progress') this.forget('memory_read');
        if (event.author === 'person') this.forget('note');
        break;
      case 'clearing':
      case 'compaction':
        // What has left the context may fairly be fetched again.
        for (const known of this.known.values()) known.occurrences = [];
        if (event.type === 'compaction') this.stale = 0;
        break;
      case 'tool_call':
        this.open.set(event.seq, event);
        break;
      case 'tool_result': {
        const call = this.open.get(event.call);
        this.open.delete(event.call);
        const ran = (event.outcome === 'ok' || event.outcome === 'error') && !event.effect.notRun;
        // To ask again and again for what the person denied is a loop too.
        return call && (ran || isDenial(event)) && !isWait(call) ? this.count(call, event) : null;
      }
      default:
        event satisfies IgnoredBy<'repeats'>;
    }
    return null;
  }

  /** Whether making this call would go on with a loop. */
  wouldRepeat(action: NamedCall): boolean {
    const known = this.known.peek(keyOf(action));
    return known !== undefined && (this.stale >= this.staleLimit || this.nearby(known).length >= LOOP_AT);
  }

  /** Called whenever something new happens. */
  protected renew(): void {
    this.stale = 0;
  }

  private count(call: CallEvent, { text, outcome, effect }: RunEvent<'tool_result'>): Repeat | null {
    const key = keyOf(call);
    const before = this.known.get(key);
    const same = before !== undefined && isSameResult(before.text, text);
    const kind = before?.kind ?? (effect.memoryRead ? 'memory_read' : kindOf(call));
    // The two-action rule asks for "no finding" again and again.
    const asked = effect.finding?.id === null && call.name === 'record_finding';
    const occurrences = asked ? [] : [...(same ? this.nearby(before) : []), { seq: call.seq, turn: call.turn }];
    if (same) this.stale++;
    else this.renew();
    // After a new edit, a test or a read asks a new question, even where the answer is the same.
    if (!same && kind === 'edit' && outcome === 'ok') this.forget('look');

    this.known.set(key, { text, occurrences: occurrences.slice(-REMEMBERED_CALLS), at: ++this.calls, kind });

    const repeats = occurrences.length >= LOOP_AT;
    if (!repeats && this.stale < this.staleLimit) return null;
    const opens = this.calls - this.lastRepeatAt > NEAR_CALLS;
    this.lastRepeatAt = this.calls;
    const count = repeats ? occurrences.length : this.stale;
    return { kind: repeats ? 'same' : 'stale', call, count, occurrences, opens };
  }

  private nearby({ at, occurrences }: Known): readonly Provenance[] {
    return this.calls - at < NEAR_CALLS ? occurrences : [];
  }

  private forget(kind: Known['kind']): void {
    for (const [key, known] of [...this.known]) if (known.kind === kind) this.known.delete(key);
  }

  private startOver(): void {
    this.known.clear();
    this.lastRepeatAt = Number.NEGATIVE_INFINITY;
    this.renew();
  }
}

function kindOf(call: NamedCall): Known['kind'] {
  return isNote(call) ? 'note' : isEdit(call) ? 'edit' : 'look';
}

function keyOf({ name, arguments: args }: NamedCall): string {
  return `${name} ${flatArguments(args) ?? canonicalArguments(args)}`;
}

/** Most arguments are a few plain values, and this is several times quicker for those. */
function flatArguments(json: string): string | null {
  try {
    const fields: Record<string, unknown> = JSON.parse(json.trim() || '{}');
    let flat = '';
    for (const name of Object.keys(fields).sort()) {
      const value = fields[name];
      if (typeof value === 'object' || (typeof value === 'number' && !Number.isSafeInteger(value))) return null;
      flat += `\0${name}\0${typeof value}${value}`;
    }
    return flat;
  } catch {
    return null;
  }
}

export const LOOP_FIX = msg`Tell the agent what to try instead, or give it the fact that it is missing.`;

export function describeRepeat({ kind, call, count }: Repeat): Message {
  return kind === 'same'
    ? msg`“${describeAction(call)}” gave the same result ${count} times.`
    : msg`${count} calls in a row brought nothing new.`;
}
