import { Brain, ChevronLeft, ChevronRight, SearchX } from 'lucide-react';
import { type JSX, type KeyboardEvent, type ReactNode, useState } from 'react';
import { preview } from '../../../shared/base/format.ts';
import type { MemoryRecord } from '../../../shared/memory/long-term.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { actorLabel, KIND_LABELS, MODE_LABELS, scopeLabel, When } from '../../run/recall/labels.tsx';
import { type LongTermAddress, scopeOf, showRecord } from '../../state/long-term-view.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { SLOWLY } from './refreshing.ts';

const PAGE = 100;
const HITS = 50;

export function RecordList({ view }: { view: LongTermAddress }): JSX.Element {
  // A search may call a paid endpoint, so it is not repeated on a timer.
  return view.query?.trim() ? <Hits view={view} /> : <Pages view={view} />;
}

function Hits({ view }: { view: LongTermAddress }): JSX.Element {
  const { query = '', mode, kind } = view;
  const fetched = useApi('GET /api/memory/search', { ...scopeOf(view), query, mode, kind, limit: HITS });
  return (
    <Await fetched={fetched}>
      {({ hits, mode: ran, ...recall }) => (
        <>
          <p className="flex-row muted-note lt-status" role="status">
            {hits.length === HITS
              ? t('The best {count} hits', { count: HITS })
              : t('{count, plural, one {# hit} other {# hits}}', { count: hits.length })}{' '}
            ·{' '}
            {ran === 'lexical'
              ? translated(recall).notes.join(' ') || t('Lexical only.')
              : [t('{mode}.', { mode: MODE_LABELS[ran] }), ...translated(recall).notes].join(' ')}
          </p>
          {hits.length === 0 ? (
            <EmptyState icon={SearchX} title={t('Nothing matches')}>
              {t('Try other words, or another scope. Forgotten records are not searched.')}
            </EmptyState>
          ) : (
            <ul className="plain-list lt-rows">
              {hits.map((hit) => (
                <RecordRow key={hit.id} {...hit} text={hit.preview} selected={hit.id === view.record}>
                  <span className="num">{t('score {score}', { score: hit.score.toFixed(2) })}</span>
                </RecordRow>
              ))}
            </ul>
          )}
        </>
      )}
    </Await>
  );
}

function Pages({ view }: { view: LongTermAddress }): JSX.Element {
  const [from, setFrom] = useState(0);
  const { kind, entity, from: run } = view;
  const filters = { ...scopeOf(view), kind, entity, run, forgotten: Boolean(view.forgotten) };
  const fetched = useApi('GET /api/memory/records', { ...filters, from, count: PAGE }, SLOWLY);
  return (
    <Await fetched={fetched}>
      {({ records, total }) =>
        total === 0 ? (
          <NoRecords filtered={Object.values(filters).some(Boolean)} />
        ) : (
          <>
            <ul key={from} className="plain-list lt-rows">
              {records.map((record) => (
                <RecordRow key={record.id} {...record} selected={record.id === view.record}>
                  <span className="truncate">
                    {scopeLabel(record.workspace)} ·{' '}
                    {actorLabel({ ...record.author, ...(record.author.by === 'agent' && { name: null }) })}
                  </span>
                  <When time={record.updatedAt} short />
                </RecordRow>
              ))}
            </ul>
            {(total > PAGE || from > 0) && (
              <div className="flex-row muted-note lt-footer">
                <span className="grow num">
                  {t('{first, number}–{last, number} of {total, number}', {
                    first: Math.min(from + 1, total),
                    last: Math.min(from + PAGE, total),
                    total,
                  })}
                </span>
                <IconButton
                  icon={ChevronLeft}
                  label={t('Newer')}
                  disabled={from === 0}
                  onClick={() => setFrom(from - PAGE)}
                />
                <IconButton
                  icon={ChevronRight}
                  label={t('Older')}
                  disabled={from + PAGE >= total}
                  onClick={() => setFrom(from + PAGE)}
                />
              </div>
            )}
          </>
        )
      }
    </Await>
  );
}

function NoRecords({ filtered }: { filtered: boolean }): JSX.Element {
  if (filtered) return <EmptyState icon={SearchX} title={t('No record passes these filters')} />;
  return (
    <EmptyState icon={Brain} title={t('Nothing is remembered yet')}>
      {t(
        'The findings and errors of your runs collect here. You can also add a record, or take in a past run from its menu.',
      )}
    </EmptyState>
  );
}

interface RecordRowProps extends Pick<MemoryRecord, 'id' | 'kind' | 'text'> {
  selected: boolean;
  children: ReactNode;
}

function RecordRow({ id, kind, text, selected, children }: RecordRowProps): JSX.Element {
  return (
    <Row selected={selected} onSelect={() => showRecord(id)}>
      <span className="two-lines wrap">{preview(text, 300)}</span>
      <span className="flex-row lt-row-facts">
        <code>{id}</code>
        <span className="num">{KIND_LABELS[kind]}</span>
        {(kind === 'file_changed' || kind === 'source_read') && <Badge>{t('Passive')}</Badge>}
        <span className="grow" />
        {children}
      </span>
    </Row>
  );
}

/** A line of a list, which the arrow keys move through. */
export function Row({
  selected,
  onSelect,
  children,
}: {
  selected: boolean;
  onSelect(): void;
  children: ReactNode;
}): JSX.Element {
  function onKeyDown(event: KeyboardEvent<HTMLButtonElement>): void {
    const item = event.currentTarget.parentElement;
    const neighbours: Record<string, Element | null | undefined> = {
      ArrowDown: item?.nextElementSibling,
      ArrowUp: item?.previousElementSibling,
    };
    const next = neighbours[event.key]?.querySelector<HTMLElement>('.lt-row');
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
  return (
    <li>
      <button
        type="button"
        className="choice stack lt-row"
        aria-current={selected}
        onClick={onSelect}
        onKeyDown={onKeyDown}
      >
        {children}
      </button>
    </li>
  );
}
