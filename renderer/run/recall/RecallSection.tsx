import { Check } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import type { RecallSpending } from '../../../shared/analysis/recall/spending.ts';
import { formatCount } from '../../../shared/base/format.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import type { Recall } from '../../../shared/memory/long-term.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { Facts, Section } from '../../ui/Section.tsx';
import { InlineProblem } from '../../ui/States.tsx';
import { MODE_LABELS, RecordLink, RecordLinks } from './labels.tsx';
import './recall.css';

interface RecallProps {
  recall: Recall;
  spent?: RecallSpending;
  /** Every hit went into the context whole. */
  injected?: boolean;
}

/** One search of long-term memory. */
export function RecallSection({ recall, spent, injected }: RecallProps): JSX.Element {
  const { query, mode, hits, notes, tokensIfInjected } = translated(recall);
  const mixed = hits.some(({ semantic }) => semantic !== null);
  const size = injected
    ? t('{hits} injected, about {count, plural, one {# token} other {# tokens}}', {
        hits: hits.length,
        count: tokensIfInjected,
      })
    : t('{count, plural, one {# candidate} other {# candidates}}', { count: hits.length });
  return (
    <Section title={t('Recall')} aside={`${MODE_LABELS[mode]} · ${size}`}>
      <Facts
        facts={[
          [
            t('Query'),
            <span key="query" className="recall-query">
              {query}
            </span>,
          ],
        ]}
      />
      {notes.length > 0 && <p className="faint-note">{notes.join(' ')}</p>}
      {spent && hits.length > 0 && <Spending spent={spent} ifInjected={tokensIfInjected} />}
      {hits.length > 0 && (
        <table className="figure-table recall-table">
          <ColumnHeads names={[t('Candidate'), t('Score'), t('Tokens'), ...(spent ? [t('Fetched')] : [])]} />
          <tbody>
            {hits.map(({ id, preview, score, lexical, semantic, tokens }) => (
              <tr key={id}>
                <td>
                  <RecordLink id={id} /> {preview}
                  {mixed && (
                    <p className="faint">
                      {t('BM25 {lexical} · similarity {semantic}', {
                        lexical: lexical?.toFixed(2) ?? '–',
                        semantic: semantic?.toFixed(2) ?? '–',
                      })}
                    </p>
                  )}
                </td>
                <td>{score.toFixed(2)}</td>
                <td>{formatCount(tokens)}</td>
                {spent && <td>{spent.fetched.includes(id) && <Check role="img" aria-label={t('Fetched')} />}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Section>
  );
}

function Spending({
  spent: { listing, fetching },
  ifInjected,
}: {
  spent: RecallSpending;
  ifInjected: number;
}): JSX.Element {
  const total = listing + fetching;
  const spent =
    fetching > 0
      ? t('Spent ({listing, number} to list, {fetching, number} to fetch)', { listing, fetching })
      : t('Spent');
  const bars = [
    { label: spent, tokens: total },
    { label: t('Injecting them all'), tokens: ifInjected },
  ];
  return (
    <dl className="recall-spending">
      {bars.map(({ label, tokens }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd className="recall-bar">
            <span style={{ width: `${(100 * tokens) / Math.max(total, ifInjected, 1)}%` }} />
          </dd>
          <dd className="num">{t('about {count, plural, one {# token} other {# tokens}}', { count: tokens })}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What a memory tool found, fetched or changed. Nothing for any other tool. */
export function ToolRecall({ run, result }: { run: RunDigest; result: RunEvent<'tool_result'> }): ReactNode {
  const { recall, records } = result.effect;
  const input = recall ? { id: run.id, seq: result.call } : null;
  const { data, error, loading } = useApi('GET /api/runs/:id/recalls/:seq', input, { follows: 'turns' });
  if (!recall) return records && <Facts facts={[[t('Records'), <RecordLinks key="records" ids={records} />]]} />;
  return (
    <>
      <RecallSection recall={recall} spent={loading ? undefined : data} />
      {error && <InlineProblem problem={error} />}
    </>
  );
}
