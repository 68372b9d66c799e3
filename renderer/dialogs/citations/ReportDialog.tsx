import { FileText, MousePointerClick } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { Citation, ReportText } from '../../../shared/analysis/citations/types.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { openDialog } from '../../state/dialogs.ts';
import { Await } from '../../ui/Await.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Select } from '../../ui/Field.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { CitationDetail, CitationTally, openCitations } from './CitationsDialog.tsx';
import { ReportDocument } from './ReportDocument.tsx';
import './citations.css';

/** A null path is the final answer. With none, it opens the file that was written last. */
export function openReport(run: RunDigest, path?: string | null): void {
  openDialog(<ReportDialog run={run} opensAt={path} />);
}

function ReportDialog({ run, opensAt }: { run: RunDigest; opensAt?: string | null }): JSX.Element {
  const reports = useApi('GET /api/runs/:id/reports', { id: run.id }, { follows: 'progress' });
  const [path, setPath] = useState(opensAt);
  return (
    <Dialog title={t('Report')} width={1120}>
      <div className="citations report">
        <Await fetched={reports}>
          {(all) => {
            const report = all.find((each) => each.path === path) ?? all[0];
            return report ? (
              <Report key={report.path} run={run} report={report} all={all} onChoose={setPath} />
            ) : (
              <EmptyState icon={FileText} title={t('No report yet')}>
                {t('Each Markdown or text file that the agent writes can be read here.')}
              </EmptyState>
            );
          }}
        </Await>
      </div>
    </Dialog>
  );
}

interface ReportProps {
  run: RunDigest;
  report: ReportText;
  all: ReportText[];
  onChoose(path: string | null): void;
}

function Report({ run, report, all, onChoose }: ReportProps): JSX.Element {
  const { text, citations } = report;
  const [chosen, choose] = useState<number[]>([]);
  const shown = chosen.flatMap((place): [number, Citation][] => (citations[place] ? [[place, citations[place]]] : []));
  return (
    <>
      <div className="fill-column report-main">
        <div className="flex-row report-bar">
          {all.length > 1 ? (
            <Select
              aria-label={t('Report')}
              options={all.map((each, place) => ({ value: String(place), label: nameOf(each) }))}
              value={String(all.indexOf(report))}
              onChange={(place) => onChoose(all[Number(place)]?.path ?? null)}
            />
          ) : (
            <h3 className="truncate">{nameOf(report)}</h3>
          )}
          <CopyButton text={text} label={t('Copy the report')} />
          {citations.length > 0 && (
            <span className="flex-row report-tally">
              <CitationTally citations={citations} />
              <LinkButton onClick={() => openCitations(run)}>{t('List the citations')}</LinkButton>
            </span>
          )}
        </div>
        <ReportDocument report={report} chosen={chosen} onChoose={choose} />
      </div>
      {citations.length > 0 && (
        <div className="report-side" aria-live="polite">
          {shown.map(([place, citation]) => (
            <CitationDetail key={place} citation={citation} />
          ))}
          {shown.length === 0 && (
            <EmptyState icon={MousePointerClick} title={t('Click a citation')}>
              {t('It leads to the finding, and to the passage that the agent read.')}
            </EmptyState>
          )}
        </div>
      )}
    </>
  );
}

function nameOf({ path }: ReportText): string {
  return path ?? t('Final answer');
}
