import { UnfoldVertical } from 'lucide-react';
import { type JSX, useMemo, useState } from 'react';
import { formatCount, formatTokens } from '../../../shared/base/format.ts';
import { sum } from '../../../shared/cost/request/estimate.ts';
import type { Boundary } from '../../../shared/cost/request/outline.ts';
import { type PartChange, type RequestRow, toRows } from '../../../shared/cost/request/request-diff.ts';
import { t } from '../../lib/i18n/t.ts';
import { tokenColor } from '../../lib/theme/colors.ts';
import { PartRow } from './PartRow.tsx';
import { VirtualRows } from './VirtualRows.tsx';

export const ROW_HEIGHT = 24;

interface PartListProps {
  label: string;
  changes: readonly PartChange[];
  boundaries: readonly Boundary[];
}

/** Runs of unchanged parts start folded. */
export function PartList({ label, changes, boundaries }: PartListProps): JSX.Element {
  const [open, toggleOpen] = useToggles<string>();
  const [unfolded, toggleFold] = useToggles<number>();
  const rows = useMemo(
    () => toRows(changes, boundaries, (first) => !unfolded.has(first.index)),
    [changes, boundaries, unfolded],
  );
  return (
    <VirtualRows label={label} rows={rows} keyOf={keyOf} rowHeight={ROW_HEIGHT}>
      {(row) => {
        if (row.kind === 'boundary') return <BoundaryLine boundary={row.boundary} />;
        if (row.kind !== 'folded') {
          return <PartRow change={row} open={open.has(keyOf(row))} onToggle={() => toggleOpen(keyOf(row))} />;
        }
        const onlyParameters = row.parts.every(({ segment }) => segment.origin === 'parameter');
        return (
          <button type="button" className="part part-folded" onClick={() => toggleFold(row.parts[0]?.index ?? 0)}>
            <UnfoldVertical className="part-sign" />
            <span className="truncate">
              {onlyParameters
                ? t('{count, plural, one {# unchanged parameter} other {# unchanged parameters}}', {
                    count: row.parts.length,
                  })
                : t('{count, plural, one {# unchanged part} other {# unchanged parts}}', { count: row.parts.length })}
            </span>
            {!onlyParameters && (
              <span className="part-tokens num">{formatTokens(sum(row.parts.map(({ tokens }) => tokens)))}</span>
            )}
          </button>
        );
      }}
    </VirtualRows>
  );
}

export function BoundaryLine({
  boundary: { kind, tokens },
}: {
  boundary: Pick<Boundary, 'kind' | 'tokens'>;
}): JSX.Element {
  return (
    <p
      className="flex-row part-boundary"
      style={{ borderColor: tokenColor(kind) }}
      title={t('The count is exact; its place among the parts is estimated')}
    >
      <span className="num">
        {kind === 'cacheRead'
          ? t('↑ {tokens} tokens read from the cache', { tokens: formatCount(tokens) })
          : t('↑ {tokens} tokens written to the cache', { tokens: formatCount(tokens) })}
      </span>
    </p>
  );
}

function keyOf(row: RequestRow): string {
  if (row.kind === 'boundary') return row.boundary.kind;
  return `${row.kind} ${row.kind === 'folded' ? row.parts[0]?.index : row.part.index}`;
}

export function useToggles<T>(): [ReadonlySet<T>, (member: T) => void] {
  const [members, setMembers] = useState<ReadonlySet<T>>(new Set());
  const toggle = (member: T): void => {
    const next = new Set(members);
    if (!next.delete(member)) next.add(member);
    setMembers(next);
  };
  return [members, toggle];
}
