import type { JSX } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import { DEFAULT_MAX_COST_USD, reportsCost } from '../../../shared/run/budget.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { binder } from '../../state/useDraft.ts';
import { TextField } from '../../ui/Field.tsx';
import { UpdatePrices } from '../../ui/UpdatePrices.tsx';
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
import { PRICE_FIELDS, priceOf } from './price.ts';

const PRICE_LABELS = {
  input: t('Input price'),
  output: t('Output price'),
  cache_read: t('Cache read price'),
  cache_write: t('Cache write price'),
};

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

interface PriceFieldsProps {
  model: string;
  listAddress: string;
  draft: NewRunForm;
  errors: DraftErrors;
}

/** For a model that no list knows. */
function PriceFields({ model, listAddress, draft: { prices }, errors }: PriceFieldsProps): JSX.Element {
  const typed = prices?.[model];
  return (
    <div className="field">
      <div className="field-row">
        {PRICE_FIELDS.map((name) => (
          <TextField
            key={name}
            label={PRICE_LABELS[name]}
            inputMode="decimal"
            placeholder={name.startsWith('cache') ? t('As input') : undefined}
            error={errors[name]}
            value={typed?.[name] ?? ''}
            onChange={(rate) => changeDraft({ prices: { ...prices, [model]: { ...typed, [name]: rate } } })}
          />
        ))}
      </div>
      <p className="field-hint">
        {t(
          'No price list knows this model. A price, in US dollars per million tokens, is kept for its other runs too.',
        )}
      </p>
      <UpdatePrices address={listAddress} />
    </div>
  );
}
