import { Clock } from 'lucide-react';
import type { JSX } from 'react';
import type { SlowCall, TimeProfile, TimeTotal } from '../../../shared/analysis/profile/types.ts';
import { formatCount } from '../../../shared/base/format.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { selectEvent } from '../../state/selection.ts';
import { EmptyState } from '../../ui/States.tsx';
import { type Column, Name, Table } from './Table.tsx';
import { Timeline } from './Timeline.tsx';
import { formatTime, spanName, timeColor } from './wording.ts';

const TOTAL_COLUMNS: Column<TimeTotal, never>[] = [
  {
    heading: t('Tool or model'),
    cell: ({ kind, name }) => <Name text={spanName(kind, name)} color={timeColor(kind)} />,
  },
  { heading: t('Calls'), width: 56, cell: ({ calls }) => formatCount(calls) },
  {
    heading: t('Time'),
    hint: t('Calls that ran side by side each count in full'),
    width: 108,
    cell: ({ ms, estimated }) => formatTime(ms, estimated),
  },
];

const CALL_COLUMNS: Column<SlowCall, never>[] = [
  {
    heading: t('Slowest calls'),
    cell: ({ kind, label }) => <Name text={spanName(kind, label)} color={timeColor(kind)} />,
  },
  { heading: t('Turn'), width: 56, cell: ({ turn }) => formatCount(turn) },
  { heading: t('Time'), width: 108, cell: ({ ms, estimated }) => formatTime(ms, estimated) },
];

/** A lane for each agent, over the slowest calls. */
export function TimeSection({ run, time }: { run: RunDigest; time: TimeProfile }): JSX.Element {
  const { slowest, totals, totalMs } = time;
  if (slowest.length === 0) {
    return (
      <EmptyState icon={Clock} title={t('No call was timed')}>
        {t('This log does not say how long its calls took. The recording proxy measures each one.')}
      </EmptyState>
    );
  }
  return (
    <>
      {totalMs !== null && <Timeline run={run} estimated={time.estimated} />}
      <div className="profile-columns">
        <Table
          label={t('Time by tool and model')}
          columns={TOTAL_COLUMNS}
          page={{ total: totals.length, rows: totals }}
          onChoose={(total) => selectEvent(total.slowest, 'detail')}
        />
        <Table
          label={t('Slowest calls')}
          columns={CALL_COLUMNS}
          page={{ total: slowest.length, rows: slowest }}
          onChoose={(call) => selectEvent(call, 'detail')}
        />
      </div>
    </>
  );
}
