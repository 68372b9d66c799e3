import { Diff, EqualNot, type LucideIcon, Minus, Plus } from 'lucide-react';
import type { JSX } from 'react';
import { describeDifference } from '../../../shared/analysis/compare/compare.ts';
import type { Action, ComparedRow, Comparison, Relation } from '../../../shared/analysis/compare/types.ts';
import type { ToolOutcome } from '../../../shared/events/events.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine, translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { openDialog } from '../../state/dialogs.ts';
import { selectEventIn } from '../../state/selection.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { DiffView } from '../../ui/DiffView.tsx';
import { ErrorState, LoadingState } from '../../ui/States.tsx';

const SIGNS: Record<Exclude<Relation, 'same'>, LucideIcon> = {
  changed: Diff,
  different: EqualNot,
  only_a: Minus,
  only_b: Plus,
};

const OUTCOMES: Record<Exclude<ToolOutcome, 'ok'>, string> = {
  error: t('error'),
  declined: t('declined'),
  unknown: t('unknown'),
};

interface ActionRowProps {
  runs: Pick<Comparison, 'a' | 'b'>;
  row: ComparedRow;
  /** Whether it is the first divergence. */
  first: boolean;
}

export function ActionRow({ runs, row, first }: ActionRowProps): JSX.Element {
  const Sign = row.relation === 'same' ? null : SIGNS[row.relation];
  const described = Sign ? fromEngine(describeDifference(row)) : '';
  const difference = first ? t('First divergence. {difference}', { difference: described }) : described;
  return (
    <div className="compare-columns compare-row" data-relation={row.relation}>
      <Cell side="A" runId={runs.a.id} action={row.a} />
      {Sign ? (
        <button
          type="button"
          className="plain-button compare-sign"
          aria-label={t('{difference} Show the difference', { difference })}
          title={t('{difference} Click for the difference.', { difference })}
          onClick={() => openDialog(<DifferenceDialog a={runs.a.id} b={runs.b.id} row={row} />)}
        >
          <Sign />
        </button>
      ) : (
        <span />
      )}
      <Cell side="B" runId={runs.b.id} action={row.b} remark={remarkOn(row)} />
    </div>
  );
}

/** Says what differs where the two sides of a row read the same. */
function remarkOn({ relation, a, b }: ComparedRow): string | undefined {
  if (relation === 'same' || a?.kind !== 'tool' || a.name !== b?.name || a.subject !== b.subject) return undefined;
  return relation === 'changed' ? t('another result') : t('other arguments');
}

interface CellProps {
  side: 'A' | 'B';
  runId: string;
  action: Action | null;
  remark?: string;
}

function Cell({ side, runId, action, remark }: CellProps): JSX.Element {
  if (!action) return <span className="compare-cell compare-absent" />;
  const { kind, name, subject, turn, outcome } = translated(action);
  return (
    <button
      type="button"
      className="plain-button flex-row compare-cell"
      data-side={side}
      onClick={() => selectEventIn(runId, action)}
    >
      <span className="compare-turn faint num">
        <span className="visually-hidden">{t('{side}, turn', { side })} </span>
        {turn}
      </span>{' '}
      <span className={`compare-name ${kind === 'tool' ? 'mono' : ''}`} data-kind={kind}>
        {name}
      </span>{' '}
      <span className="grow muted truncate">{subject}</span>
      {outcome && outcome !== 'ok' && (
        <Badge tone={outcome === 'declined' ? 'warning' : 'danger'}>{OUTCOMES[outcome]}</Badge>
      )}
      {remark && <span className="compare-changed">{remark}</span>}
    </button>
  );
}

/** One row of a comparison in full: arguments and result, from run `a` to run `b`. */
function DifferenceDialog({ a, b, row }: { a: string; b: string; row: ComparedRow }): JSX.Element {
  const before = useApi('GET /api/runs/:id/actions/:seq', row.a && { id: a, seq: row.a.seq });
  const after = useApi('GET /api/runs/:id/actions/:seq', row.b && { id: b, seq: row.b.seq });
  const problem = before.error ?? after.error;
  const legend = [
    row.a && t('− A, turn {turn}', { turn: row.a.turn }),
    row.b && t('+ B, turn {turn}', { turn: row.b.turn }),
  ].filter(Boolean);
  return (
    <Dialog title={fromEngine(describeDifference(row)).replace(/[.。]$/, '')} width={860}>
      <div className="dialog-body compare-difference">
        <p className="muted">{legend.join(' · ')}</p>
        {problem ? (
          <ErrorState problem={problem} />
        ) : before.loading || after.loading ? (
          <LoadingState />
        ) : (
          <DiffView before={before.data?.text ?? ''} after={after.data?.text ?? ''} />
        )}
      </div>
    </Dialog>
  );
}
