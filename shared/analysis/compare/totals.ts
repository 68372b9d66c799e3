import { formatCount, formatUsd, usdWords } from '../../base/format.ts';
import { msg, type Words } from '../../base/messages.ts';
import { addKnown, TOKEN_KINDS, TOKEN_LABELS } from '../../events/usage.ts';
import { mayBeTooHigh } from '../../run/cost-bound.ts';
import { loggedAs } from '../../run/parents.ts';
import type { RunDigest } from '../../run/views.ts';

export interface TotalsRow {
  label: string;
  a: Words;
  b: Words;
  /** B less A; empty where they are equal or cover different turns, or either is unknown or incomplete. */
  difference: string;
}

interface Figure {
  value: number | null;
  complete?: boolean;
  /** Set where an incomplete figure is no lower bound. */
  rough?: boolean;
}

/** Two runs' totals as they are shown, in the window and by the command. */
export function totalsOf(a: RunDigest, b: RunDigest): TotalsRow[] {
  const words = (label: string, of: (run: RunDigest) => Words): TotalsRow => ({
    label,
    a: of(a),
    b: of(b),
    difference: '',
  });
  const figures = (label: string, of: (run: RunDigest) => Figure, format = formatCount): TotalsRow => {
    const show = ({ value, complete, rough }: Figure): string =>
      `${value !== null && complete === false ? (rough ? '~' : '≥ ') : ''}${format(value)}`;
    const [left, right] = [of(a), of(b)];
    const exact = left.complete !== false && right.complete !== false;
    const gap = exact && left.value !== null && right.value !== null ? right.value - left.value : 0;
    // Sums of the same prices in another order differ in their last bits.
    const difference = Math.abs(gap) < 1e-12 ? '' : `${gap > 0 ? '+' : '−'}${format(Math.abs(gap))}`;
    return { label, a: show(left), b: show(right), difference };
  };

  // A fork's own figures cover fewer turns than its parent's, so their difference would mislead.
  const sameStart = (a.parent?.turn ?? 0) === (b.parent?.turn ?? 0);
  const sinceStart = (row: TotalsRow): TotalsRow => (sameStart ? row : { ...row, difference: '' });
  const forked = a.parent !== null || b.parent !== null;
  const inherited = ({ parent }: RunDigest): number | null => (parent ? parent.usd : 0);
  const own = (run: RunDigest): Figure => ({
    value: run.cost.usd,
    complete: run.cost.complete,
    rough: mayBeTooHigh(run),
  });
  const whole = (run: RunDigest): Figure => ({
    value: addKnown(run.parent?.usd ?? null, run.cost.usd),
    complete: run.cost.complete && inherited(run) !== null,
    rough: mayBeTooHigh(run),
  });
  return [
    words('Status', ({ status }) => status.replace('_', ' ')),
    words('Plan items done', ({ plan }) => (plan?.total ? msg`${plan.done} of ${plan.total}` : '–')),
    figures('Turns', ({ turns }) => ({ value: turns })),
    figures('Tool calls', ({ toolCalls }) => ({ value: toolCalls })),
    figures('Problems', ({ diagnosticCount }) => ({ value: diagnosticCount })),
    ...TOKEN_KINDS.map((kind) =>
      figures(TOKEN_LABELS[kind], (run) => ({ value: run.usage[kind], complete: !run.incompleteUsage.includes(kind) })),
    ).map(sinceStart),
    sinceStart(figures(forked ? 'Own cost' : 'Cost', own, formatUsd)),
    ...(forked
      ? [
          { ...figures('Inherited cost', (run) => ({ value: inherited(run) }), formatUsd), difference: '' },
          figures('Cost from turn 1', whole, formatUsd),
        ]
      : []),
  ];
}

/** What a reader must know to read the totals rightly. */
export function notesOn(a: RunDigest, b: RunDigest): Words[] {
  const sides = [['A', a] as const, ['B', b] as const];
  const simulated = sides.filter(([, run]) => run.simulated).map(([name]) => name);
  const forks = sides.flatMap(([name, own]) => {
    const { parent } = own;
    if (!parent) return [];
    const from = sides.find(([, run]) => run.id === parent.id)?.[0] ?? msg`run ${parent.id}`;
    if (loggedAs(own)) return [msg`${name} is a recording. Its tokens leave out the calls that ${from} counts.`];
    if (parent.turn === 0) return [msg`${name} was forked from ${from} before its first turn.`];
    const cost = usdWords(parent.usd);
    return [
      msg`${name} inherited all up to turn ${parent.turn} from ${from} (${cost}, not billed again). Its tokens count only later turns.`,
    ];
  });
  const which = simulated.length === 2 ? msg`A and B` : simulated[0];
  return which ? [...forks, msg`The tokens and cost of ${which} are simulated.`] : forks;
}
