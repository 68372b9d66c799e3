import { FlaskRound, Plus } from 'lucide-react';
import type { JSX } from 'react';
import { preview } from '../../../shared/base/format.ts';
import type { ExperimentReport, ExperimentSummary } from '../../../shared/experiments/types.ts';
import { STATUS_WORDS } from '../../../shared/experiments/wording.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { useOnChange } from '../../lib/api/useOnChange.ts';
import { language } from '../../lib/i18n/catalog.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { selectExperiment } from '../../state/selection.ts';
import { Button } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { Select } from '../../ui/Field.tsx';
import { Section } from '../../ui/Section.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/States.tsx';
import { Curves } from './Curves.tsx';
import { Progress } from './Progress.tsx';
import { FigureCell, ResultsTable } from './ResultsTable.tsx';
import { Trials } from './Trials.tsx';
import './experiments.css';

/** Another process may drive an experiment, and the stream says nothing of it. */
const REFRESH_MS = 1000;

/** An empty `id` stands for the newest experiment. */
export function ExperimentsView({ id }: { id: string }): JSX.Element {
  const list = useApi('GET /api/experiments', {}, { refreshMs: REFRESH_MS });
  const shown = id || list.data?.[0]?.id;
  const summary = list.data?.find((each) => each.id === shown);
  const report = useApi('GET /api/experiments/:id', shown ? { id: shown } : null, {
    refreshMs: (data) => data?.status === 'running' && REFRESH_MS,
  });
  useOnChange(id, list.reload);
  useOnChange(summary, report.reload);
  const problem = report.error ?? (report.data ? null : list.error);
  const reload = (): void => {
    list.reload();
    report.reload();
  };
  const start = (
    <Button icon={Plus} variant={shown ? 'default' : 'primary'} onClick={() => runCommand('new-experiment')}>
      {t('New experiment')}
    </Button>
  );

  return (
    <section className="fill-column experiments" aria-label={t('Experiments')}>
      <header className="flex-row experiments-bar">
        <h1 tabIndex={-1} data-pane-stop>
          {t('Experiments')}
        </h1>
        {summary && (
          <Select
            aria-label={t('Experiment')}
            options={list.data?.map(optionOf) ?? []}
            value={summary.id}
            onChange={selectExperiment}
          />
        )}
        {shown && start}
      </header>
      {problem ? (
        <ErrorState problem={problem} onRetry={reload} />
      ) : report.data && !report.loading ? (
        <div key={report.data.id} className="experiments-body">
          <Progress report={report.data} onChanged={reload} />
          <div className="experiments-columns">
            <div>
              <ResultsTable report={report.data} />
              <Calibrations report={report.data} />
            </div>
            <div>
              <Curves report={report.data} />
              <Trials report={report.data} />
            </div>
          </div>
        </div>
      ) : list.data && !shown ? (
        <EmptyState icon={FlaskRound} title={t('No experiments yet')} action={start}>
          {t(
            'An experiment runs one task over models, settings and repeats, and says whether they differ. The ready one tests whether recitation helps your model.',
          )}
        </EmptyState>
      ) : (
        <LoadingState />
      )}
    </section>
  );
}

function optionOf({ id, name, models, startedAt, status }: ExperimentSummary): { value: string; label: string } {
  const when = new Date(startedAt).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
  const facts = [preview(name, 60), preview(models.join(', '), 50), when, fromEngine(STATUS_WORDS[status])];
  return { value: id, label: facts.join(' · ') };
}

function Calibrations({ report }: { report: ExperimentReport }): JSX.Element | null {
  if (report.calibrations.length === 0) return null;
  return (
    <Section title={t('The judge, on each model’s labelled examples')}>
      <table className="experiment-table" aria-label={t('Calibration')}>
        <ColumnHeads names={[t('Model'), t('Sensitivity: good work passed'), t('Specificity: bad work failed')]} />
        <tbody>
          {report.calibrations.map(({ model, sensitivity, specificity }) => (
            <tr key={model}>
              <th scope="row">{model}</th>
              <FigureCell figure={sensitivity} unit="share" ended={0} />
              <FigureCell figure={specificity} unit="share" ended={0} />
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
