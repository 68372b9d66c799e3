import { Search, X } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { formatCount, preview } from '../../../shared/base/format.ts';
import { type MemoryCounts, PROFILE_ID, RECORD_KINDS, SEARCH_MODES } from '../../../shared/memory/long-term.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { KIND_LABELS, MODE_LABELS, scopeLabel } from '../../run/recall/labels.tsx';
import { changeView, GLOBAL, type LongTermAddress, showRecord } from '../../state/long-term-view.ts';
import { useRun } from '../../state/runs.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Select } from '../../ui/Field.tsx';
import { Callout } from '../../ui/States.tsx';
import { Segmented } from '../../ui/Tabs.tsx';

const TYPING_MS = 250;
const MODES = SEARCH_MODES.map((value) => ({ value, label: MODE_LABELS[value] }));
const KINDS = [
  { value: '', label: t('Every kind') } as const,
  ...RECORD_KINDS.map((value) => ({ value, label: KIND_LABELS[value] })),
];
/** A search covers the records that an agent can find, whoever wrote them. */
const UNFILTERED: LongTermAddress = { forgotten: undefined, from: undefined, entity: undefined };

interface FiltersProps {
  view: LongTermAddress;
  digest: MemoryCounts | undefined;
  indexed: boolean;
}

export function RecordFilters({ view, digest, indexed }: FiltersProps): JSX.Element {
  const run = useRun(view.from ?? null);
  const known = digest?.scopes.flatMap(({ workspace }) => workspace ?? []) ?? [];
  const workspaces = [...new Set([...known, view.scope ?? GLOBAL])].filter((scope) => scope !== GLOBAL);
  const ambiguous = (path: string): boolean =>
    workspaces.some((one) => one !== path && scopeLabel(one) === scopeLabel(path));
  const scopes = [
    { value: '', label: t('Every scope') },
    { value: GLOBAL, label: t('Global only') },
    ...workspaces.map((path) => ({
      value: path,
      label: t('{scope} and global', { scope: ambiguous(path) ? path : scopeLabel(path) }),
    })),
  ];
  return (
    <div className="stack lt-filters">
      <div>
        <QueryBox query={view.query ?? ''} />
        <Segmented
          label={t('Search mode')}
          options={MODES}
          value={view.mode ?? (indexed ? 'hybrid' : 'lexical')}
          onChange={(mode) => changeView({ mode })}
        />
      </div>
      <div>
        <Select
          aria-label={t('Scope')}
          options={scopes}
          value={view.scope ?? ''}
          onChange={(scope) => changeView({ scope })}
        />
        <Select
          aria-label={t('Kind')}
          options={KINDS}
          value={view.kind ?? ''}
          onChange={(kind) => changeView({ kind: kind || undefined })}
        />
        <label className="flex-row lt-check muted">
          <input
            type="checkbox"
            checked={Boolean(view.forgotten)}
            onChange={({ target }) => changeView({ forgotten: target.checked ? '1' : undefined, query: undefined })}
          />
          {t('Forgotten')}
          {digest?.forgotten ? ` (${formatCount(digest.forgotten)})` : ''}
        </label>
        <span className="grow" />
        <LinkButton onClick={() => showRecord(PROFILE_ID)}>{t('Your profile')}</LinkButton>
      </div>
      {(view.from || view.entity) && (
        <div>
          <Button size="small" icon={X} onClick={() => changeView(UNFILTERED)}>
            {view.entity
              ? t('Linked to “{name}”', { name: preview(view.entity, 60) })
              : t('From “{name}”', { name: preview(run?.title ?? run?.goal ?? view.from ?? '', 60) })}
          </Button>
        </div>
      )}
      {digest &&
        translated(digest).warnings.map((warning) => (
          <Callout key={warning} tone="warning" title={warning}>
            {t('Its records stay as they last were.')}
          </Callout>
        ))}
    </div>
  );
}

function QueryBox({ query }: { query: string }): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => {
      changeView({ ...UNFILTERED, query: typed });
      setTyped(null);
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label className="lt-query">
      <Search />
      <input
        className="input"
        type="search"
        aria-label={t('Search memory')}
        placeholder={t('Ask as an agent would')}
        autoComplete="off"
        value={typed ?? query}
        onChange={(event) => setTyped(event.target.value)}
      />
    </label>
  );
}
