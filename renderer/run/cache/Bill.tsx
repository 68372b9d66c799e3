import type { JSX } from 'react';
import { formatCount } from '../../../shared/base/format.ts';
import { gapsOf } from '../../../shared/cost/gaps.ts';
import { chargesFor, listedUsd, ratesFor } from '../../../shared/cost/price-call.ts';
import { isUnusual, priceUnder } from '../../../shared/cost/terms.ts';
import type { CallCost, Price } from '../../../shared/events/cost.ts';
import { promptTokens, type TokenKind } from '../../../shared/events/usage.ts';
import type { RecordedRequest } from '../../../shared/run/views.ts';
import { t } from '../../lib/i18n/t.ts';
import { TOKEN_LABELS, tokenColor } from '../../lib/theme/colors.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { CostGaps } from '../../ui/CostGaps.tsx';
import { usageOf } from '../request/useRecordedRequest.ts';
import { labelled } from './labelled.ts';

const ORDER: TokenKind[] = ['cacheRead', 'cacheWrite', 'input', 'output'];
const RATE = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 6 });
/** Lines share one precision, fine enough for each to be checked against its tokens and rate. */
const AMOUNT = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', minimumFractionDigits: 6 });

interface BillProps {
  recorded: RecordedRequest;
  cost: CallCost;
  price: Price | null;
  simulated: boolean;
  isForeign: boolean;
}

export function Bill({ recorded, cost, price: listed, simulated, isForeign }: BillProps): JSX.Element {
  const billing = recorded.outcome?.type === 'model_reply' ? recorded.outcome.reply.billing : undefined;
  const { price, gaps } = priceUnder(listed, billing);
  const terms = [billing?.speed, billing?.serviceTier, billing?.region].filter(
    (term) => isUnusual(term) && !gaps.some(({ name }) => name === term),
  );
  const usage = usageOf(recorded);
  const rates = price && ratesFor(price, promptTokens(usage) ?? 0, recorded.request.time);
  const charges = rates
    ? chargesFor(usage, rates, recorded.segments)
    : ORDER.map((kind) => ({ kind, long: false, tokens: usage[kind], rate: null, usd: null }));
  const hasLong = charges.some(({ long }) => long);
  const lines = charges.filter(
    ({ kind, long, tokens }) => !(hasLong && kind === 'cacheWrite' && !long && tokens === 0),
  );

  return (
    <div>
      <table className="cache-table">
        <ColumnHeads
          names={[labelled(t('Cost of this call'), simulated), t('Tokens'), t('× per million'), t('= Dollars')]}
        />
        <tbody>
          {lines.map(({ kind, long, tokens, rate, usd }) => (
            <tr key={`${kind} ${long}`}>
              <th scope="row">
                <Swatch color={tokenColor(kind)} />
                {long ? t('{kind}, long-lived', { kind: TOKEN_LABELS[kind] }) : TOKEN_LABELS[kind]}
                {kind === 'output' && Boolean(usage.reasoning) && (
                  <span className="faint">
                    {' '}
                    {t('with {tokens} reasoning', { tokens: formatCount(usage.reasoning) })}
                  </span>
                )}
              </th>
              <td>{tokens === null ? <span className="faint">{t('unknown')}</span> : formatCount(tokens)}</td>
              <td className="faint">{rate === null ? '–' : RATE.format(rate)}</td>
              <td>{usd === null ? '–' : AMOUNT.format(usd)}</td>
            </tr>
          ))}
          {cost.extras?.map(({ kind, name, count, usd }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two calls may be alike, and the list never changes
            <tr key={index}>
              <th scope="row">
                {kind === 'model'
                  ? t('Call within it to {model}', { model: name })
                  : t('{tool}, {count, plural, one {# use} other {# uses}}', { tool: name, count })}
              </th>
              <td>{kind === 'model' ? formatCount(count) : '–'}</td>
              <td className="faint">–</td>
              <td>{usd === null ? t('unpriced') : AMOUNT.format(usd)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={3}>
              {totalLabel(cost, isForeign)}
            </th>
            <td>{cost.usd === null ? t('unpriced') : AMOUNT.format(cost.usd)}</td>
          </tr>
        </tfoot>
      </table>
      {cost.reported && cost.parts && (
        <p className="faint">
          {t('By the price list it would be {usd}.', { usd: AMOUNT.format(listedUsd(cost) ?? 0) })}
        </p>
      )}
      {cost.usd !== null && <CostGaps gaps={gapsOf(cost, usage)} />}
      {price && terms.length > 0 && (
        <p className="faint">{t('These are the rates for: {terms}.', { terms: terms.join(', ') })}</p>
      )}
      {price && rates !== price.rates && (
        <p className="faint">
          {price.tiers.some((tier) => tier.rates === rates)
            ? t('The prompt is long enough for the model’s long-context rates.')
            : t('These are the rates for the hour of the call.')}
        </p>
      )}
    </div>
  );
}

function totalLabel({ reported, usd, complete }: CallCost, isForeign: boolean): string {
  if (reported) return isForeign ? t('Total, as the client reported') : t('Total, as the provider reported');
  if (usd === null) return t('Total');
  return complete ? t('Total, from the price list') : t('Total, incomplete');
}
