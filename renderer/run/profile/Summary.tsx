import type { JSX, ReactNode } from 'react';
import { formatShare, shareOf, totalOf } from '../../../shared/analysis/profile/amounts.ts';
import type { Amounts, ProfileSummary, TimeProfile } from '../../../shared/analysis/profile/types.ts';
import { WASTE_WORDING } from '../../../shared/analysis/profile/wording.ts';
import { formatTokens } from '../../../shared/base/format.ts';
import { isAllLogged } from '../../../shared/run/parents.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { originColor } from '../../lib/theme/colors.ts';
import { Swatch } from '../../ui/Badge.tsx';
import { formatCost, formatUnloggedCost } from '../../ui/run-wording.ts';
import { openInProfile, type ProfilePlace } from './place.ts';
import { formatAmount, formatTime, groupName, SPAN_LABELS, timeColor } from './wording.ts';

const LINES = 4;

interface Part {
  name: string;
  figure: string;
  /** Null where it is unknown. */
  share: number | null;
  color: string;
}

interface SummaryProps {
  run: RunDigest;
  summary: ProfileSummary;
  section: ProfilePlace['section'];
}

/** Three cards that tell the run at a glance. Each opens its section below. */
export function Summary({ run, summary, section }: SummaryProps): JSX.Element {
  const { measure, origins, waste, time } = summary;
  const part = (name: string, amounts: Amounts, color: string): Part => ({
    name,
    figure: formatAmount(amounts, measure),
    share: shareOf(amounts, summary, measure),
    color,
  });
  const wasted = totalOf(waste);
  const cost = formatCost(summary.turnsRead ? { ...run, cost: { usd: summary.usd, complete: false } } : run);
  const carried = t('{tokens} tokens carried', { tokens: formatTokens(summary.carried) });
  return (
    <div className="profile-cards">
      <Card
        title={t('Cost')}
        figure={formatUnloggedCost(run) ?? (summary.usd === null ? t('Dollars unknown') : cost)}
        aside={carried}
        parts={origins.map((group) => part(groupName('origin', group), group, originColor(group.origin)))}
        isOpen={section === 'cost'}
        onOpen={() => openInProfile('origin')}
      />
      <Card
        title={t('Waste')}
        figure={waste.length === 0 ? t('None found') : formatAmount(wasted, measure)}
        aside={
          waste.length > 0 &&
          (measure === 'usd'
            ? t('{share} of the cost', { share: formatShare(shareOf(wasted, summary, measure)) })
            : t('{share} of the tokens carried', { share: formatShare(shareOf(wasted, summary, measure)) }))
        }
        parts={waste.map((kind) => part(fromEngine(WASTE_WORDING[kind.kind].title), kind, 'var(--waste)'))}
        isOpen={section === 'waste'}
        onOpen={() => openInProfile('waste')}
      />
      <Card
        title={t('Time')}
        figure={
          time.totalMs === null
            ? isAllLogged(run)
              ? t('See its log’s run')
              : t('Not recorded')
            : formatTime(time.totalMs)
        }
        aside={
          time.totalMs !== null &&
          Boolean(time.waitingMs) &&
          t('{time} at work', { time: formatTime(time.totalMs - (time.waitingMs ?? 0)) })
        }
        parts={timeParts(time)}
        isOpen={section === 'time'}
        onOpen={() => openInProfile('time')}
      />
    </div>
  );
}

function timeParts({ totalMs, modelMs, toolsMs, waitingMs, otherMs, estimated }: TimeProfile): Part[] {
  const part = (name: string, ms: number | null, color: string, isRough = false): Part => ({
    name,
    figure: formatTime(ms, isRough),
    share: ms === null || !totalMs ? null : ms / totalMs,
    color,
  });
  const isMixed = modelMs === null || toolsMs === null;
  return [
    part(SPAN_LABELS.model, modelMs, timeColor('model'), estimated),
    part(SPAN_LABELS.tools, toolsMs, timeColor('tools')),
    part(SPAN_LABELS.waiting, waitingMs, timeColor('waiting')),
    ...(otherMs && otherMs >= 1000
      ? [part(isMixed ? t('Not told apart') : t('Other'), otherMs, timeColor(isMixed ? 'mixed' : 'other'))]
      : []),
  ];
}

interface CardProps {
  title: string;
  figure: string;
  aside: ReactNode;
  parts: Part[];
  isOpen: boolean;
  onOpen(): void;
}

function Card({ title, figure, aside, parts, isOpen, onOpen }: CardProps): JSX.Element {
  return (
    <button type="button" className="plain-button profile-card" aria-pressed={isOpen} onClick={onOpen}>
      <span className="profile-card-head">
        <span className="profile-card-title">{title}</span> <strong className="num">{figure}</strong>{' '}
        <span className="faint num truncate">{aside}</span>
      </span>
      <span className="profile-card-bar">
        {parts.map(({ name, share, color }) =>
          share ? <span key={name} style={{ width: `${share * 100}%`, background: color }} /> : null,
        )}
      </span>
      {parts.slice(0, LINES).map(({ name, figure, share, color }) => (
        <span key={name} className="profile-card-line">
          <Swatch color={color} />
          <span className="truncate">{name}</span> <span className="num">{figure}</span>{' '}
          <span className="num faint">{share === null ? '' : formatShare(share)}</span>
        </span>
      ))}
    </button>
  );
}
