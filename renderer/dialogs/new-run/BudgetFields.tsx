import type { JSX } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import { DEFAULT_MAX_COST_USD, reportsCost } from '../../../shared/run/budget.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { binder } from '../../state/useDraft.ts';
import { TextField } from '../../ui/Field.tsx';
import {
  changeDraft,
  type DraftErrors,
  hasServer,
  INHERIT,
  modelOf,
  type NewRunForm,
  targetOf,
  typedPrice,
} from './draft.ts';
import { PriceFields } from './PriceFields.tsx';
import { priceOf } from './price.ts';

export function BudgetFields({ draft, errors }: { draft: NewRunForm; errors: DraftErrors }): JSX.Element {
  const { model, baseUrl } = targetOf(draft);
  const isReported = draft.provider !== INHERIT && reportsCost({ provider: draft.provider, baseUrl: baseUrl ?? null });
  const needsPrice = hasServer(draft) && modelOf(draft).modelId.trim() !== '' && !isReported;
  const known = useApi('GET /api/prices', needsPrice && model ? { model, baseUrl } : null).data;
  const isTyped = priceOf(typedPrice(draft)) !== null;
  const unpriced = known?.price === null && !isTyped;
  const bind = binder(draft, changeDraft, errors);
  return (
    <>
      {model && known && (unpriced || isTyped) && (
        <PriceFields model={model} listAddress={known.listAddress} draft={draft} errors={errors} />
      )}
      <div className="field-row">
        <TextField
          label={t('Turn budget')}
          inputMode="numeric"
          placeholder={t('As in the settings, else 200')}
          {...bind('maxTurns')}
        />
        <TextField
          label={t('Cost budget in dollars')}
          inputMode="decimal"
          placeholder={
            unpriced
              ? t('No price is known')
              : t('As in the settings, else {usd}', { usd: formatUsd(DEFAULT_MAX_COST_USD) })
          }
          hint={unpriced && t('Without a price, only the turn budget limits it.')}
          {...bind('maxCostUsd')}
        />
      </div>
    </>
  );
}
