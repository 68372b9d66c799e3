import type { JSX } from 'react';
import { formatCount } from '../../../shared/base/format.ts';
import { TOKEN_KINDS, type TokenKind, type TokenTotals } from '../../../shared/events/usage.ts';
import { t } from '../../lib/i18n/t.ts';
import { TOKEN_LABELS, tokenColor } from '../../lib/theme/colors.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { formatPrice } from '../../ui/run-wording.ts';

interface UsageProps {
  usage: TokenTotals;
  cost: { usd: number | null; complete: boolean; lowerBound?: boolean };
  simulated: boolean;
  /** Kinds that some calls did not report. */
  incomplete?: TokenKind[];
}

/** The four kinds of token and their cost, side by side. */
export function UsageTable({ usage, cost, simulated, incomplete = [] }: UsageProps): JSX.Element {
  return (
    <dl className="usage num">
      {TOKEN_KINDS.map((kind) => (
        <div key={kind}>
          <dt className="flex-row">
            <Swatch color={tokenColor(kind)} />
            {TOKEN_LABELS[kind]}
          </dt>
          {usage[kind] === null ? (
            <dd className="usage-unknown">{t('unknown')}</dd>
          ) : (
            <dd>
              {(incomplete.includes(kind) || (kind === 'output' && cost.lowerBound)) && '≥ '}
              {formatCount(usage[kind])}
            </dd>
          )}
        </div>
      ))}
      <div>
        <dt className="flex-row">
          {simulated ? t('Simulated cost') : cost.usd !== null && !cost.complete ? t('Cost, incomplete') : t('Cost')}
        </dt>
        <dd className={cost.usd === null ? 'usage-unknown' : undefined}>{formatPrice(cost.usd)}</dd>
      </div>
    </dl>
  );
}
