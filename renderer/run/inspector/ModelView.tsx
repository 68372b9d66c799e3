import type { JSX } from 'react';
import { formatDuration } from '../../../shared/base/format.ts';
import type { ReplyBlock } from '../../../shared/events/conversation.ts';
import type { CacheReport } from '../../../shared/events/cost.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import { subjectOf } from '../../../shared/run/tool-calls/subject.ts';
import type { EventDetail, RunDigest } from '../../../shared/run/views.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { isActive, useStreaming } from '../../state/runs.ts';
import { selectTab } from '../../state/selection.ts';
import { relatedOf } from '../../state/useEventDetail.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { Facts, Section } from '../../ui/Section.tsx';
import { Sheet, TextSection } from '../../ui/Sheet.tsx';
import { Callout } from '../../ui/States.tsx';
import { FAILURE_LABELS, STOP_LABELS } from '../trace/labels.ts';
import { modelTitle } from '../trace/ModelRow.tsx';
import { UsageTable } from './UsageTable.tsx';

const VERDICTS: Record<CacheReport['verdict'], string> = {
  first: t('First request'),
  hit: t('Hit'),
  miss: t('Miss'),
  rewritten: t('Rewritten on purpose'),
  too_short: t('Too short to cache'),
  unknown: t('Unknown'),
};

interface ModelViewProps {
  run: RunDigest;
  request: RunEvent<'model_request'>;
  detail: EventDetail;
}

export function ModelView({ run, request, detail }: ModelViewProps): JSX.Element {
  const answer = relatedOf(detail, 'model_reply');
  const error = relatedOf(detail, 'model_error');
  const outcome = detail.row?.kind === 'model' ? detail.row.outcome : null;
  const note = answer ? STOP_LABELS[answer.reply.stop] : error && FAILURE_LABELS[error.failure?.kind ?? 'stopped'];
  return (
    <Sheet title={modelTitle(request)} note={note} time={request.time}>
      {request.called && <Facts facts={[[t('Model'), request.called.model.name]]} />}
      {answer && <Reply run={run} answer={answer} tokensPerSecond={outcome?.ok ? outcome.tokensPerSecond : null} />}
      {error && <Failure run={run} error={error} request={request} />}
      {!answer && !error && <Unanswered run={run} request={request} />}
    </Sheet>
  );
}

interface ReplyProps {
  run: RunDigest;
  answer: RunEvent<'model_reply'>;
  tokensPerSecond: number | null;
}

function Reply({ run, answer, tokensPerSecond }: ReplyProps): JSX.Element {
  const { blocks, usage, warnings, responseId } = translated(answer.reply);
  const calls = blocks.filter((block) => block.type === 'tool_call');
  const reasoning = replyText(blocks, 'reasoning');
  const hidden = !reasoning && blocks.some(({ type }) => type === 'reasoning');
  const verdict = <LinkButton onClick={() => selectTab('cache')}>{VERDICTS[answer.cache.verdict]}</LinkButton>;
  return (
    <>
      <UsageTable usage={usage} cost={answer.cost} simulated={run.simulated} />
      {warnings.map((warning) => (
        <Callout key={warning} tone="warning" title={warning} />
      ))}
      <TextSection title={t('Reasoning')} text={reasoning} prose />
      {passagesOf(blocks).map(({ title, text, prose }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a reply's blocks never move.
        <TextSection key={index} title={title} text={text} prose={prose} />
      ))}
      {calls.length > 0 && (
        <Section title={t('{count, plural, one {# tool call} other {# tool calls}}', { count: calls.length })}>
          {calls.map((call) => (
            <p key={call.id} className="truncate sheet-call">
              <code>{call.name}</code> <span className="muted">{subjectOf(call.arguments)}</span>
            </p>
          ))}
        </Section>
      )}
      <Section title={t('Call')}>
        <Facts
          facts={[
            [t('First token'), answer.firstTokenMs === null ? t('unknown') : formatDuration(answer.firstTokenMs)],
            [t('Whole reply'), answer.durationMs === null ? t('unknown') : formatDuration(answer.durationMs)],
            [
              t('Speed'),
              tokensPerSecond === null
                ? null
                : t('{count, number} tokens a second', { count: Math.round(tokensPerSecond) }),
            ],
            [t('Reasoning'), hidden ? t('Hidden by the provider') : null],
            [
              t('Reasoning tokens'),
              usage.reasoning ? t('{count, number} of the output', { count: usage.reasoning }) : null,
            ],
            [t('Cache'), verdict],
            [t('Response id'), responseId],
          ]}
        />
      </Section>
    </>
  );
}

/** The reply's text, with each block that we do not understand in its place, as it came. */
function passagesOf(blocks: readonly ReplyBlock[]): { title: string; text: string; prose: boolean }[] {
  const passages: ReturnType<typeof passagesOf> = [];
  for (const block of blocks) {
    const last = passages.at(-1);
    if (block.type === 'other')
      passages.push({ title: t('Block of type {type}', { type: block.kind }), text: block.json, prose: false });
    if (block.type !== 'text' || !block.text) continue;
    if (last?.prose) last.text += `\n\n${block.text}`;
    else passages.push({ title: t('Reply'), text: block.text, prose: true });
  }
  return passages;
}

interface FailureProps {
  run: RunDigest;
  error: RunEvent<'model_error'>;
  request: RunEvent<'model_request'>;
}

function Failure({ run, error: { failure, cost, retryInMs, time }, request }: FailureProps): JSX.Element {
  if (!failure) return <Callout title={t('This call was stopped before its reply ended.')} />;
  return (
    <>
      <Callout tone={retryInMs === null ? 'danger' : 'warning'} title={translated(failure).message}>
        {retryInMs === null ? translated(failure).fix : t('A retry was scheduled, so there was nothing to do.')}
      </Callout>
      {failure.usage && cost && <UsageTable usage={failure.usage} cost={cost} simulated={run.simulated} />}
      <Facts
        facts={[
          [t('Attempt'), request.attempt],
          [t('Address'), request.url || null],
          [t('HTTP status'), failure.status],
          [t('Failed after'), request.url ? formatDuration(time - request.time) : null],
          ['Retry-After', failure.retryAfterMs === null ? null : formatDuration(failure.retryAfterMs)],
          [t('Retry'), retryInMs === null ? t('None') : t('After {time}', { time: formatDuration(retryInMs) })],
        ]}
      />
    </>
  );
}

function Unanswered({ run, request }: Omit<ModelViewProps, 'detail'>): JSX.Element {
  const streaming = useStreaming(run.id, request.seq);
  if (!isActive(run) || request.turn < run.turns) {
    return <Callout title={t('No reply was recorded')}>{t('The run was interrupted during this call.')}</Callout>;
  }
  if (!streaming?.text && !streaming?.reasoning) return <p className="faint">{t('Waiting for the reply…')}</p>;
  return (
    <>
      <TextSection title={t('Reasoning')} text={streaming.reasoning} prose />
      <TextSection title={t('Reply')} text={streaming.text} prose />
    </>
  );
}
