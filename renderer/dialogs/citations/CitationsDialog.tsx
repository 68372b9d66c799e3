import { Check, CircleDashed, Quote, TriangleAlert, X } from 'lucide-react';
import { type JSX, useState } from 'react';
import {
  type CheckedReport,
  type Citation,
  describeFault,
  type SourceExcerpt,
} from '../../../shared/analysis/citations/types.ts';
import { formatCount } from '../../../shared/base/format.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { closeDialog, openDialog } from '../../state/dialogs.ts';
import { selectEvent } from '../../state/selection.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Section } from '../../ui/Section.tsx';
import { Callout, EmptyState } from '../../ui/States.tsx';
import './citations.css';

export function openCitations(run: RunDigest): void {
  openDialog(<CitationsDialog run={run} />);
}

function CitationsDialog({ run }: { run: RunDigest }): JSX.Element {
  const reports = useApi('GET /api/runs/:id/citations', { id: run.id });
  return (
    <Dialog title={t('Citations')} width={1040}>
      <div className="citations">
        <Await fetched={reports}>
          {(data) =>
            data.length > 0 ? (
              <Reports reports={data} />
            ) : (
              <EmptyState icon={Quote} title={t('Nothing is cited')}>
                {t('A report or a final answer cites a finding by its id, as [F3].')}
              </EmptyState>
            )
          }
        </Await>
      </div>
    </Dialog>
  );
}

function Reports({ reports }: { reports: CheckedReport[] }): JSX.Element {
  const all = reports.flatMap(({ citations }) => citations);
  const [chosen, choose] = useState(() =>
    Math.max(
      0,
      all.findIndex(({ fault }) => fault),
    ),
  );
  const citation = all[chosen];
  return (
    <>
      <div className="citation-lists">
        {reports.map(({ path, citations }) => (
          <section key={path} aria-label={path ?? t('Final answer')}>
            <h3 className="flex-row">
              <span className="truncate">{path ?? t('Final answer')}</span>
              <CitationTally citations={citations} />
            </h3>
            {citations.map((each) => {
              const place = all.indexOf(each);
              return <Row key={place} citation={each} current={place === chosen} onChoose={() => choose(place)} />;
            })}
          </section>
        ))}
      </div>
      {citation && <CitationDetail citation={citation} />}
    </>
  );
}

export function CitationTally({ citations }: { citations: Citation[] }): JSX.Element {
  const failed = citations.filter(({ fault }) => fault).length;
  const verified = citations.filter((citation) => citation.verified === 'claim').length;
  if (failed === 0)
    return (
      <span className="faint">
        {t('{verified} of {count} verified, none failed', {
          verified: formatCount(verified),
          count: formatCount(citations.length),
        })}
      </span>
    );
  return (
    <Badge tone="danger">
      {t('{failed} of {count} failed', { failed: formatCount(failed), count: formatCount(citations.length) })}
    </Badge>
  );
}

function Row({ citation, current, onChoose }: { citation: Citation; current: boolean; onChoose(): void }): JSX.Element {
  const [opensHere] = useState(current);
  return (
    <button
      type="button"
      className="choice citation-row"
      aria-current={current || undefined}
      onClick={onChoose}
      ref={opensHere ? reveal : undefined}
    >
      <Mark citation={citation} />
      <code>{citation.id}</code>
      <span className="two-lines">{citation.claim}</span>
    </button>
  );
}

function Mark({ citation: { fault, figure, verified } }: { citation: Citation }): JSX.Element {
  if (fault) return <X color="var(--danger)" role="img" aria-label={t('Fails')} />;
  if (figure) return <TriangleAlert color="var(--warning)" role="img" aria-label={t('Figure in doubt')} />;
  if (verified === 'claim') return <Check color="var(--success)" role="img" aria-label={t('Verified')} />;
  if (verified) return <Quote className="faint" role="img" aria-label={t('Quotation verified')} />;
  return <CircleDashed className="faint" role="img" aria-label={t('Not verified')} />;
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'center' });
}

/** The chain from a claim to its source, as far as it holds. */
export function CitationDetail({ citation }: { citation: Citation }): JSX.Element {
  const { id, line, claim, finding, passage } = citation;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no link to reach it by.
    <section className="citation-detail sections" aria-label={t('Citation')} tabIndex={0}>
      <Verdict citation={citation} />
      <Section title={t('Claim, at line {line}', { line: formatCount(line) })}>
        <p>{claim}</p>
      </Section>
      {finding && (
        <Section title={t('Finding {id}', { id })}>
          <p>{finding.text}</p>
          {finding.source && <code className="muted">{finding.source}</code>}
        </Section>
      )}
      {passage && <Shown passage={passage} />}
    </section>
  );
}

function Verdict({ citation }: { citation: Citation }): JSX.Element {
  const { fault, figure, verified } = citation;
  if (fault) return <Callout tone="danger" title={fromEngine(describeFault(citation))} />;
  if (figure)
    return (
      <Callout tone="warning" title={t('The figure {figure} is not in what was read of the source.', { figure })} />
    );
  if (verified === 'claim') return <Callout tone="success" title={t('The source has this claim word for word.')} />;
  if (verified)
    return <Callout title={t('The source has the quoted words. The rest of the claim is yours to judge.')} />;
  return <Callout title={t('Not verified: the claim is not in the source’s words, so judge it by the passage.')} />;
}

function Shown({ passage: { seq, turn, before, match, after, exact } }: { passage: SourceExcerpt }): JSX.Element {
  function openRead(): void {
    closeDialog();
    selectEvent({ seq, turn }, 'detail');
  }
  const link = <LinkButton onClick={openRead}>{t('Read in turn {turn}', { turn: formatCount(turn) })}</LinkButton>;
  return (
    <Section title={exact ? t('Passage') : t('Closest passage')} aside={link}>
      <blockquote className="citation-passage">
        {before}
        <mark>{match}</mark>
        {after}
      </blockquote>
    </Section>
  );
}
