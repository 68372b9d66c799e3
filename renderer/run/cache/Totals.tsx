import type { JSX } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import type { RecordedRequest, RunDigest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { labelled } from './labelled.ts';

export function Totals({
  recorded: { outcome },
  run,
}: {
  recorded: RecordedRequest;
  run: RunDigest;
}): JSX.Element | null {
  if (run.cost.usd === null) return null;
  const cache = outcome?.type === 'model_reply' ? outcome.cache : null;
  const lost = !cache || cache.verdict === 'unknown' ? null : cache.verdict === 'miss' ? cache.miss?.usdLost : 0;
  const rows = [
    [t('Saved by the cache'), outcome?.cost?.cacheSavedUsd, run.cacheSavedUsd],
    [t('Lost to misses'), lost, run.lostToMissesUsd ?? (run.cacheSavedUsd === null ? null : 0)],
    [t('Recitation, estimated'), outcome?.cost?.recitationUsd, run.recitationUsd],
  ] as const;
  return (
    <table className="cache-table">
      <ColumnHeads names={[labelled(t('Cache and recitation'), run.simulated), t('This call'), t('Whole run')]} />
      <tbody>
        {rows.map(([label, call, whole]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>{known(call)}</td>
            <td>{known(whole)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function known(usd: number | null | undefined): string {
  return typeof usd === 'number' ? formatUsd(usd) : '–';
}
