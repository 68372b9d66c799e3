import { useVirtualizer } from '@tanstack/react-virtual';
import { type JSX, useRef } from 'react';
import type { FileVersion } from '../../../../shared/analysis/blame/types.ts';
import { t } from '../../../lib/i18n/t.ts';
import { whenWritten, whoWrote } from './state.ts';

/** Indexes into the versions. A `from` of -1 is the empty file before the first. */
export interface VersionPair {
  from: number;
  to: number;
}

interface VersionListProps {
  versions: readonly FileVersion[];
  pair: VersionPair;
  onChange(pair: VersionPair): void;
}

const ROW_HEIGHT = 28;

/** Newest first. A row shows what its version changed, and the two columns of choices pick any pair. */
export function VersionList({ versions, pair, onChange }: VersionListProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: versions.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: Math.max(0, versions.length - 1 - pair.to - 4) * ROW_HEIGHT,
    overscan: 8,
  });

  return (
    <div className="history-list">
      <div className="history-row history-columns" aria-hidden>
        <span>{t('Old')}</span>
        <span>{t('New')}</span>
        <span>{t('Version')}</span>
      </div>
      <div ref={scroller} className="history-scroller">
        <ul className="plain-list" aria-label={t('Versions')} style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: position, start }) => {
            const index = versions.length - 1 - position;
            const version = versions[index] as FileVersion;
            return (
              <li
                key={version.seq}
                className="choice history-row"
                style={{ top: start }}
                aria-current={index === pair.to || undefined}
              >
                {(['from', 'to'] as const).map((side) => (
                  <input
                    key={side}
                    type="radio"
                    name={`history-${side}`}
                    aria-label={
                      side === 'from'
                        ? t('From version {version}', { version: index + 1 })
                        : t('To version {version}', { version: index + 1 })
                    }
                    checked={pair[side] === index}
                    onChange={() => onChange({ ...pair, [side]: index })}
                  />
                ))}
                <button
                  type="button"
                  className="plain-button flex-row"
                  onClick={() => onChange({ from: index - 1, to: index })}
                >
                  <span className="history-number num">{index + 1}</span>{' '}
                  <span className="grow truncate">
                    <span className={`memory-author-${whoWrote(version).colour}`}>{whoWrote(version).name}</span>
                    <span className="muted"> · {whenWritten(version)}</span>
                  </span>{' '}
                  <span className="faint num">
                    +{version.added} −{version.removed}
                  </span>
                </button>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
