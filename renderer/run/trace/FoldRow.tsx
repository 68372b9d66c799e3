import { Bot, CornerDownRight, Flag, MessageSquare } from 'lucide-react';
import type { JSX } from 'react';
import { formatDuration, formatUsd } from '../../../shared/base/format.ts';
import { mayBeTooHigh } from '../../../shared/run/cost-bound.ts';
import type { Fold } from '../../../shared/run/outline-views.ts';
import { loggedAs } from '../../../shared/run/parents.ts';
import type { RunDigest, TraceRow } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { findRun } from '../../state/runs.ts';
import { withMarks } from './ModelRow.tsx';
import { RowLine } from './RowLine.tsx';

/** A preview is one line, in which a heading's marks are only noise. */
const HEADING_MARK = /(?<=^|\s)#{2,6} /g;

interface FoldRowProps {
  runId: string;
  row: TraceRow;
  fold: Fold;
  closed: boolean;
}

/** A prompt or a subagent with what it came to. Closed, it also shows the answer that it hides. */
export function FoldRow({ runId, row, fold, closed }: FoldRowProps): JSX.Element {
  if (row.kind === 'start' && fold.turns === 0) return <RowLine icon={Flag} title={t('Started')} text={row.model} />;
  const { answer, durationMs } = fold;
  const said = row.kind === 'start' ? row.goal : row.kind === 'message' ? row.preview : fold.label;
  const head =
    row.kind === 'start' && !closed
      ? { icon: Flag, title: t('Started'), text: row.model }
      : {
          text: <span className="row-strong">{said}</span>,
          ...(fold.kind === 'prompt'
            ? ({ icon: MessageSquare, tone: 'person', title: t('You') } as const)
            : { icon: Bot, title: t('Subagent') }),
        };
  return (
    <RowLine
      {...head}
      total={fold.turns > 0 ? totalOf(fold, findRun(runId)) : undefined}
      time={durationMs === null ? undefined : formatDuration(durationMs)}
      below={
        closed &&
        answer && (
          <p className="row-answer" data-final={answer.final}>
            <CornerDownRight />
            <span className="two-lines wrap">{withMarks(answer.text.replace(HEADING_MARK, ''))}</span>
          </p>
        )
      }
    />
  );
}

export function totalOf(fold: Fold, run: RunDigest | undefined): string {
  const turns = t('{count, plural, one {# turn} other {# turns}}', { count: fold.turns });
  return `${turns} · ${costOf(fold, run)}`;
}

function costOf({ usd, incomplete, inherited }: Fold, run: RunDigest | undefined): string {
  if (usd === null) return !inherited ? t('unpriced') : run && loggedAs(run) ? t('in its log') : t('inherited');
  return (incomplete ? (run && mayBeTooHigh(run) ? '~' : '≥ ') : '') + formatUsd(usd);
}
