import { ArrowLeftRight, X } from 'lucide-react';
import type { JSX } from 'react';
import { notesOn, totalsOf } from '../../../shared/analysis/compare/totals.ts';
import type { Comparison } from '../../../shared/analysis/compare/types.ts';
import { preview } from '../../../shared/base/format.ts';
import { forkedFrom } from '../../../shared/run/parents.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { useRunOrNull } from '../../state/runs.ts';
import { selectComparison, selectRun } from '../../state/selection.ts';
import { Await } from '../../ui/Await.tsx';
import { Button } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { Section } from '../../ui/Section.tsx';
import { Split } from '../../ui/Split.tsx';
import { StatusDot } from '../../ui/Status.tsx';
import { ActionList } from './ActionList.tsx';
import { CostCurves } from './CostCurves.tsx';
import { MemoryDiffs } from './MemoryDiffs.tsx';
import './compare.css';
import './figures.css';

/** Two runs side by side, in place of the view of one. */
export function CompareView({ a, b }: { a: string; b: string }): JSX.Element {
  const isOtherGone = useRunOrNull(b) === null;
  const comparison = useApi('GET /api/runs/:id/comparison/:other', { id: a, other: b }, { follows: 'progress' });
  return (
    <section className="fill-column" aria-label={t('Comparison')}>
      <header className="flex-row compare-header">
        <h1 tabIndex={-1} data-pane-stop>
          {t('Compare')}
        </h1>
        <Button icon={ArrowLeftRight} onClick={() => selectComparison(b, a)}>
          {t('Swap')}
        </Button>
        <Button icon={X} onClick={() => selectRun(isOtherGone ? a : b)}>
          {t('Close')}
        </Button>
      </header>
      <Await fetched={comparison}>{(data) => <Panes comparison={data} />}</Await>
    </section>
  );
}

function Panes({ comparison }: { comparison: Comparison }): JSX.Element {
  return (
    <Split name="compare" label={t('Resize the totals')} sizes={[{ minSize: 360 }, { defaultSize: 380, minSize: 300 }]}>
      <ActionsAndFiles comparison={comparison} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section className="compare-aside" aria-label={t('Cost and totals')} tabIndex={0} data-pane-stop>
        <h2 className="visually-hidden">{t('Cost and totals')}</h2>
        <div className="sections">
          <CostCurves comparison={comparison} />
          <Totals a={comparison.a} b={comparison.b} />
        </div>
      </section>
    </Split>
  );
}

function ActionsAndFiles({ comparison }: { comparison: Comparison }): JSX.Element {
  const actions = (
    <ActionList comparison={comparison}>
      <RunName side="A" run={comparison.a} />
      <span />
      <RunName side="B" run={comparison.b} />
    </ActionList>
  );
  if (comparison.a.withoutMemory && comparison.b.withoutMemory) {
    return (
      <div className="fill-column">
        {actions}
        <p className="frame-note faint">
          {t('Neither log shows any use of task_plan.md, findings.md or progress.md.')}
        </p>
      </div>
    );
  }
  return (
    <Split
      name="compare-files"
      label={t('Resize the memory files')}
      orientation="vertical"
      sizes={[{ defaultSize: '62%', minSize: 160 }, { minSize: 80 }]}
    >
      {actions}
      <MemoryDiffs comparison={comparison} />
    </Split>
  );
}

function RunName({ side, run }: { side: 'A' | 'B'; run: RunDigest }): JSX.Element {
  const parent = forkedFrom(run);
  return (
    <button
      type="button"
      className="plain-button compare-run"
      title={t('Open this run')}
      onClick={() => selectRun(run.id)}
    >
      <span className="compare-letter" data-side={side}>
        {side}
      </span>
      <strong className="truncate">{preview(run.title ?? run.goal, 200)}</strong>
      <span className="faint truncate">
        <StatusDot status={run.status} /> {run.id} · {run.model}
        {parent && ` · ${t('forked after turn {turn}', { turn: parent.turn })}`}
      </span>
    </button>
  );
}

function Totals({ a, b }: { a: RunDigest; b: RunDigest }): JSX.Element {
  return (
    <Section title={t('Totals')}>
      <table className="figure-table compare-totals num">
        <ColumnHeads names={[null, 'A', 'B', 'B − A']} />
        <tbody>
          {totalsOf(a, b).map((row) => (
            <tr key={row.label}>
              <th scope="row">{fromEngine(row.label)}</th>
              <td>{fromEngine(row.a)}</td>
              <td>{fromEngine(row.b)}</td>
              <td className="muted">{fromEngine(row.difference)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {notesOn(a, b).map((note) => (
        <p key={String(note)} className="faint-note">
          {fromEngine(note)}
        </p>
      ))}
    </Section>
  );
}
