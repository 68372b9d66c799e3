import type { JSX } from 'react';
import { formatCount, formatUsd } from '../../../shared/base/format.ts';
import { textAround } from '../../../shared/cost/cache/excerpt.ts';
import type { CacheMiss, CacheMissCause, CacheReport } from '../../../shared/events/cost.ts';
import { cachedShare, promptTokens, type Usage } from '../../../shared/events/usage.ts';
import type { RecordedRequest, RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { rich, t } from '../../lib/i18n/t.ts';
import { usePreference } from '../../state/preferences.ts';
import { selectTab } from '../../state/selection.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Callout } from '../../ui/States.tsx';
import { REQUEST_VIEW, type RequestView } from '../request/RequestTab.tsx';
import { labelled } from './labelled.ts';

const CAUSES: Record<CacheMissCause, string> = {
  model_changed: t('the model changed'),
  tools_changed: t('the tools changed'),
  system_changed: t('the system prompt changed'),
  parameter_changed: t('a parameter changed'),
  history_edited: t('the history was edited'),
  expired: t('the entry expired'),
  below_minimum: t('under the minimum'),
  no_breakpoint: t('no breakpoint within reach'),
  unexplained: t('unexplained'),
};

export function Verdict({ recorded, run }: { recorded: RecordedRequest; run: RunDigest }): JSX.Element {
  const { outcome, segments, request } = recorded;
  if (!outcome) {
    const waiting = run.status === 'running' && request.turn >= run.turns;
    return (
      <Callout title={waiting ? t('Waiting for the reply') : t('No reply was recorded')}>
        {t('Cache counts and cost come with the reply.')}
      </Callout>
    );
  }
  if (outcome.type === 'model_error') {
    return (
      <Callout title={t('This call did not finish')}>
        {outcome.failure ? translated(outcome.failure).message : t('It was stopped.')}
      </Callout>
    );
  }

  const { verdict, miss } = outcome.cache;
  if (!miss) {
    const [title, text] = quietVerdict(outcome.cache, outcome.reply.usage);
    return (
      <Callout tone={verdict === 'hit' ? 'success' : 'neutral'} title={labelled(title, run.simulated)}>
        {text}
      </Callout>
    );
  }
  const cause = CAUSES[miss.cause];
  const missed = miss.partial ? t('Partial cache miss: {cause}', { cause }) : t('Cache miss: {cause}', { cause });
  const title =
    verdict === 'miss' ? missed : verdict === 'rewritten' ? t('Cache rewritten on purpose') : t('Too short to cache');
  return (
    <Callout tone={verdict === 'miss' ? 'warning' : 'neutral'} title={labelled(title, run.simulated)}>
      <div className="stack cache-miss">
        <p>{translated(miss).message}</p>
        {verdict === 'miss' && miss.change && (
          <ChangedCharacters change={miss.change} recorded={recorded} runId={run.id} />
        )}
        {(miss.tokensLost > 0 || segments.length > 0) && <Loss miss={miss} avoidable={verdict === 'miss'} />}
        <p>{translated(miss).fix}</p>
      </div>
    </Callout>
  );
}

function quietVerdict({ verdict, reusable }: CacheReport, usage: Usage): [title: string, text: string] {
  const [read, total] = [formatCount(usage.cacheRead), formatCount(promptTokens(usage))];
  if (verdict === 'hit') {
    const percent = Math.floor((cachedShare(usage) ?? 0) * 100);
    return [
      t('Cache hit'),
      t('{read} of {total} prompt tokens were read from the cache ({percent}%).', { read, total, percent }),
    ];
  }
  if (verdict === 'first') {
    return [
      t('First request'),
      usage.cacheRead
        ? t('{read} of {total} prompt tokens were read from the cache.', { read, total })
        : t('There was nothing to read yet.'),
    ];
  }
  if (usage.cacheRead === null)
    return [t('Cache use unknown'), t('The server gave no cache counts, which is not the same as a miss.')];
  return [
    t('Cache use unknown'),
    reusable
      ? t('Nothing was read, though nothing changed. This server does not promise a hit.')
      : t('Nothing was read, and the previous call gives nothing to judge that by.'),
  ];
}

function Loss({ miss, avoidable }: { miss: CacheMiss; avoidable: boolean }): JSX.Element {
  const [, setView] = usePreference<RequestView>(REQUEST_VIEW, 'parts');
  const showChanges = (): void => {
    setView('changes');
    selectTab('request');
  };
  const tokens = formatCount(miss.tokensLost);
  const loss = avoidable ? t('{tokens} tokens lost', { tokens }) : t('{tokens} tokens not reused', { tokens });
  return (
    <p className="cache-loss">
      <strong className="num">
        {miss.usdLost === null ? loss : t('{loss}, costing {usd} more', { loss, usd: formatUsd(miss.usdLost) })}
      </strong>
      {miss.providerReason && <span>{rich('Provider: {reason}', { reason: <code>{miss.providerReason}</code> })}</span>}
      {miss.change && <LinkButton onClick={showChanges}>{t('Show changes')}</LinkButton>}
    </p>
  );
}

interface ChangedProps {
  change: NonNullable<CacheMiss['change']>;
  recorded: RecordedRequest;
  runId: string;
}

/** The characters as they went over the wire, so that a change in white space shows too. */
function ChangedCharacters({ change, recorded: { request, segments }, runId }: ChangedProps): JSX.Element | null {
  const { data: setup } = useApi('GET /api/runs/:id/setup', { id: runId });
  if (!setup) return null;
  const { before, after } = change;
  const { leading, following } = textAround(change, segments, { ...setup, ...request.called });
  const line = (sign: string, changed: JSX.Element | ''): JSX.Element => (
    <>
      <span className="faint">{sign}</span>
      <span>
        {leading}
        {changed}
        {following}
      </span>
    </>
  );
  return (
    <div className="cache-change mono">
      {line('−', before && <del>{before}</del>)}
      {line('+', after && <ins>{after}</ins>)}
    </div>
  );
}
