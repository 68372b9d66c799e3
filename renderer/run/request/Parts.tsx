import { type JSX, useMemo, useState } from 'react';
import { formatCount } from '../../../shared/base/format.ts';
import type { Part } from '../../../shared/cost/request/outline.ts';
import type { Usage } from '../../../shared/events/usage.ts';
import type { CallContext, ContextOrigin } from '../../../shared/run/ledger/types.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { ContextBar } from './ContextBar.tsx';
import { type ContextRow, contextRows } from './context-rows.ts';
import { ItemRow } from './ItemRow.tsx';
import { BoundaryLine, ROW_HEIGHT, useToggles } from './PartList.tsx';
import { PartRow } from './PartRow.tsx';
import { VirtualRows } from './VirtualRows.tsx';

const NO_PARTS: Part[] = [];

interface PartsProps {
  run: RunDigest;
  context: CallContext;
  /** Of the exact request, where there is one. */
  parts?: readonly Part[];
  usage?: Usage;
}

/** All that the model read. */
export function Parts({ run, context: { call, items }, parts = NO_PARTS, usage }: PartsProps): JSX.Element {
  const [chosen, setChosen] = useState<ContextOrigin | null>(null);
  const [bySize, setBySize] = useState(false);
  const [open, toggle] = useToggles<string>();
  const only = chosen && call.byOrigin[chosen] ? chosen : null;
  const rows = useMemo(() => {
    const all = contextRows(items, parts, usage);
    if (!only && !bySize) return all;
    const shown = all.filter((row) => row.kind === 'item').filter(({ item }) => !only || item.origin === only);
    return bySize ? shown.sort((a, b) => b.item.tokens - a.item.tokens) : shown;
  }, [items, parts, usage, only, bySize]);

  const counted = run.simulated ? t('simulated count') : t('provider’s count');
  return (
    <>
      <ContextBar byOrigin={call.byOrigin} only={only} onOnly={setChosen}>
        <p className="context-head">
          <span className="grow truncate">
            <strong className="num">{t('{tokens} tokens', { tokens: formatCount(call.promptTokens) })}</strong>{' '}
            <span className="faint">{call.estimated ? t('local estimate') : counted}</span>
          </span>
          <LinkButton onClick={() => setBySize(!bySize)}>{bySize ? t('In order') : t('Largest first')}</LinkButton>
        </p>
      </ContextBar>
      <VirtualRows label={t('Parts of the request')} rows={rows} keyOf={keyOf} rowHeight={ROW_HEIGHT}>
        {(row) => {
          if (row.kind === 'boundary') return <BoundaryLine boundary={row.boundary} />;
          const folding = { open: open.has(row.key), onToggle: () => toggle(row.key) };
          if (row.kind === 'hidden') return <PartRow change={{ kind: 'same', part: row.part }} {...folding} />;
          return <ItemRow runId={run.id} item={row.item} part={row.part} breakpoint={row.breakpoint} {...folding} />;
        }}
      </VirtualRows>
    </>
  );
}

function keyOf({ key }: ContextRow): string {
  return key;
}
