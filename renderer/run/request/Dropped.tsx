import { Check, X } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import type { CompactionReport, Concern, ConcernKind } from '../../../shared/analysis/compaction/types.ts';
import { formatTokens, formatUsd } from '../../../shared/base/format.ts';
import type { ContextOrigin } from '../../../shared/run/ledger/types.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { listOf } from '../../lib/i18n/join.ts';
import { t } from '../../lib/i18n/t.ts';
import { Button } from '../../ui/Button.tsx';
import { formatSize, itemLabel } from '../../ui/ledger-wording.ts';
import { Section } from '../../ui/Section.tsx';
import { InlineProblem, LoadingState } from '../../ui/States.tsx';
import { ContextBar } from './ContextBar.tsx';
import { ItemRow } from './ItemRow.tsx';
import { useToggles } from './PartList.tsx';
import { SourceLink } from './PartRow.tsx';
import './RequestTab.css';
import './Dropped.css';

const [AT_FIRST, AT_ONCE] = [5, 100];

const KIND_LABELS: Record<ConcernKind, string> = {
  instruction: t('Your instructions'),
  plan_item: t('Open plan items'),
  file: t('Changed files'),
  error: t('Unresolved errors'),
};

/** What a compaction took out of the context, what of it is still named, and what had to be read again. */
export function Dropped({ runId, seq }: { runId: string; seq: number }): JSX.Element {
  const { data, error, loading } = useApi(
    'GET /api/runs/:id/compactions/:seq',
    { id: runId, seq },
    { follows: 'progress' },
  );
  if (error) return <InlineProblem problem={error} />;
  if (!data || loading) return <LoadingState />;
  return (
    <>
      <Left runId={runId} report={data} />
      <Named concerns={data.concerns} />
      <ReadAgain report={data} />
    </>
  );
}

function Left({
  runId,
  report: { left, leftByOrigin },
}: {
  runId: string;
  report: CompactionReport;
}): JSX.Element | null {
  const [only, setOnly] = useState<ContextOrigin | null>(null);
  const [open, toggle] = useToggles<number>();
  if (left.length === 0) return null;
  const tokens = formatTokens(left.reduce((sum, item) => sum + item.tokens, 0));
  const aside = t('{count, plural, one {# item} other {# items}}, {tokens} tokens', { count: left.length, tokens });
  return (
    <Section title={t('What left')} aside={aside}>
      <div className="dropped">
        <ContextBar byOrigin={leftByOrigin} only={only} onOnly={setOnly} />
        <Some key={only} rows={[...left.entries()].filter(([, { origin }]) => !only || origin === only)}>
          {([at, item]) => <ItemRow runId={runId} item={item} open={open.has(at)} onToggle={() => toggle(at)} />}
        </Some>
      </div>
    </Section>
  );
}

function Named({ concerns }: { concerns: Concern[] }): JSX.Element | null {
  if (concerns.length === 0) return null;
  return (
    <Section title={t('What is still named')}>
      <div className="dropped">
        {(Object.keys(KIND_LABELS) as ConcernKind[]).map((kind) => {
          const own = concerns.filter((concern) => concern.kind === kind);
          const [lost, kept] = [own.filter((each) => !each.namedIn[0]), own.filter((each) => each.namedIn[0])];
          return (
            own.length > 0 && (
              <details key={kind} className="dropped-kind">
                <summary>
                  {KIND_LABELS[kind]}
                  <span className={`num ${lost.length > 0 ? 'dropped-lost' : 'faint'}`}>
                    {t('{named, number} of {total, number}', { named: kept.length, total: own.length })}
                  </span>
                </summary>
                <Some rows={[...lost, ...kept]} atFirst={AT_ONCE}>
                  {(concern) => <ConcernRow concern={concern} />}
                </Some>
              </details>
            )
          );
        })}
        <p className="faint dropped-note">
          {t('Matching is literal: what the summary and the memory files say in other words counts as not named.')}
        </p>
      </div>
    </Section>
  );
}

function ConcernRow({ concern: { text, namedIn, row, turn } }: { concern: Concern }): JSX.Element {
  const places = namedIn.map((place) =>
    'file' in place ? place.file : place.kept === 'summary' ? t('summary') : t('still in the context'),
  );
  return (
    <div className="dropped-row">
      {places.length > 0 ? <Check className="dropped-kept" aria-hidden /> : <X className="dropped-lost" aria-hidden />}
      <span className="dropped-text">{text}</span>
      <span className="faint">{places.length > 0 ? listOf(places) : t('not named')}</span>
      <SourceLink seq={row} turn={turn} />
    </div>
  );
}

function ReadAgain({ report: { readAgain, wentOn } }: { report: CompactionReport }): JSX.Element | null {
  if (!wentOn) return null;
  const tokens = formatTokens(readAgain.reduce((sum, item) => sum + item.tokens, 0));
  const priced = readAgain.flatMap(({ usd }) => usd ?? []);
  const usd = priced.length > 0 && formatUsd(priced.reduce((sum, each) => sum + each));
  const aside = usd ? t('{tokens} tokens, {usd} over their life', { tokens, usd }) : t('{tokens} tokens', { tokens });
  return (
    <Section title={t('Read again')} aside={readAgain.length > 0 && aside}>
      <div className="dropped">
        {readAgain.length === 0 && <p className="faint">{t('Nothing that left was read again.')}</p>}
        <Some rows={readAgain}>
          {(item) => (
            <div className="dropped-row">
              <span
                className="dropped-text"
                title={item.earlierTurn ? t('Read before in turn {turn}', { turn: item.earlierTurn }) : undefined}
              >
                {itemLabel(item)}
              </span>
              <SourceLink seq={item.row} turn={item.turn} />
              <span className="part-tokens num faint">{formatSize(item)}</span>
              {item.usd !== null && <span className="part-tokens num">{formatUsd(item.usd)}</span>}
            </div>
          )}
        </Some>
      </div>
    </Section>
  );
}

interface SomeProps<T> {
  rows: readonly T[];
  atFirst?: number;
  children(row: T): ReactNode;
}

function Some<T>({ rows, atFirst = AT_FIRST, children }: SomeProps<T>): JSX.Element {
  const [shown, setShown] = useState(atFirst);
  return (
    <>
      <ul className="plain-list">
        {[...rows.slice(0, shown).entries()].map(([at, row]) => (
          <li key={at}>{children(row)}</li>
        ))}
      </ul>
      {shown < rows.length && (
        <Button size="small" onClick={() => setShown(shown + AT_ONCE)}>
          {t('Show {count, number} more', { count: Math.min(AT_ONCE, rows.length - shown) })}
        </Button>
      )}
    </>
  );
}
