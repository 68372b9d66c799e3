import type { JSX } from 'react';
import type { RecorderStatus } from '../../../shared/api/recording.ts';
import { formatCount } from '../../../shared/base/format.ts';
import type { RecorderKind } from '../../../shared/recording/recorders.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { useRun } from '../../state/runs.ts';
import { selectRun } from '../../state/selection.ts';
import { formatPrice } from '../../ui/run-wording.ts';
import { Callout } from '../../ui/States.tsx';
import { STATUS_LABELS, StatusDot } from '../../ui/Status.tsx';

const SHOWN_RUNS = 5;

/** What has reached a recorder since it was started, and what went wrong. */
export function Arrivals({ kind, status }: { kind: RecorderKind; status: RecorderStatus }): JSX.Element {
  const { runs, faults } = status;
  return (
    <section className="stack recording-arrivals" aria-label={t('Arrived')}>
      <p role="status" className={status.arrived === 0 ? 'faint' : 'muted'}>
        {summaryOf(kind, status)}
      </p>
      {runs.length > 0 && (
        <ul className="plain-list">
          {runs.slice(0, SHOWN_RUNS).map((id) => (
            <RecordedRun key={id} id={id} />
          ))}
        </ul>
      )}
      {faults.map(translated).map(({ message, fix, count }) => (
        <Callout
          key={message}
          tone="warning"
          title={count > 1 ? t('{message} ({count} times)', { message, count: formatCount(count) }) : message}
        >
          {fix}
        </Callout>
      ))}
    </section>
  );
}

function summaryOf(kind: RecorderKind, { arrived, other, runs, listening }: RecorderStatus): string {
  if (arrived + other === 0) return listening ? t('Nothing has arrived yet.') : t('Nothing arrived.');
  const sentences =
    kind === 'proxy'
      ? [
          t('{count, plural, one {# call} other {# calls}} recorded.', { count: arrived }),
          other > 0 &&
            t('{count, plural, one {# other request} other {# other requests}} passed on.', { count: other }),
        ]
      : [
          t('{count, plural, one {# span or event} other {# spans or events}} received.', { count: arrived }),
          arrived > 0 && runs.length === 0 && t('No model call or tool call among them so far.'),
          other > 0 &&
            t('{count, plural, one {# batch} other {# batches}} of logs or metrics dropped.', { count: other }),
        ];
  return sentences.filter(Boolean).join(' ');
}

function RecordedRun({ id }: { id: string }): JSX.Element | null {
  const run = useRun(id);
  if (!run) return null;
  const open = (): void => {
    selectRun(id);
    closeDialog();
  };
  const { usd, complete } = run.cost;
  const cost = formatPrice(usd);
  return (
    <li>
      <button type="button" className="choice flex-row recording-run" onClick={open}>
        <StatusDot status={run.status} />
        <span className="truncate">{run.title ?? run.goal}</span>
        <span className="num faint">
          {STATUS_LABELS[run.status]} · {t('{count, plural, one {# turn} other {# turns}}', { count: run.turns })} ·{' '}
          {usd !== null && !complete ? t('{cost}, incomplete', { cost }) : cost}
        </span>
      </button>
    </li>
  );
}
