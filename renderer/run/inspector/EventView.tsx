import type { JSX } from 'react';
import { messagesOf } from '../../../shared/base/messages.ts';
import type { RunEvent } from '../../../shared/events/events.ts';
import { replyText } from '../../../shared/run/projection/rows.ts';
import type { EventDetail, RunDigest } from '../../../shared/run/views.ts';
import { ReportsNote } from '../../dialogs/citations/ReportsNote.tsx';
import { fromEngine, translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { selectEvent, selectTab } from '../../state/selection.ts';
import { relatedOf } from '../../state/useEventDetail.ts';
import { useRowSize } from '../../state/useRowSize.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { causeOf } from '../../ui/pause-wording.ts';
import { describeBudget } from '../../ui/run-wording.ts';
import { Facts } from '../../ui/Section.tsx';
import { Sheet, TextSection } from '../../ui/Sheet.tsx';
import { Callout } from '../../ui/States.tsx';
import { RecallSection } from '../recall/RecallSection.tsx';
import {
  CONTROL_LABELS,
  DIAGNOSTIC_LABELS,
  END_LABELS,
  END_TONES,
  FORM_LABELS,
  NOTICE_LABELS,
} from '../trace/labels.ts';
import { CheckpointView, ForkView, RollbackView } from './BranchViews.tsx';
import { MessageView, SubagentView } from './FoldViews.tsx';
import { SegmentView, SelfCheckView } from './LongOutputViews.tsx';
import { ModelView } from './ModelView.tsx';
import { ClearingView, CompactionView } from './RemovalViews.tsx';
import { Setup } from './Setup.tsx';
import { sizeNote } from './size-note.ts';
import { ToolView } from './ToolView.tsx';
import { UsageTable } from './UsageTable.tsx';
import { EditView, OlderCopyView, VersionDiff, Write } from './Writes.tsx';

/** One event in full, by its type. */
export function EventView({ run, detail }: { run: RunDigest; detail: EventDetail }): JSX.Element {
  const { event } = detail;
  const { time } = event;
  switch (event.type) {
    case 'run_started':
      return (
        <Sheet title={t('Started')} time={time}>
          <TextSection title={t('Goal')} text={event.setup.goal} prose />
          <Setup setup={event.setup} budget={run.budget} />
        </Sheet>
      );
    case 'run_resumed':
      return (
        <Sheet title={CONTROL_LABELS.resumed} time={time}>
          <Facts
            facts={[
              [t('Budget from here on'), describeBudget(event.budget)],
              [t('Endpoint'), event.endpoint?.model.baseUrl ?? null],
              [t('Key variable'), event.endpoint?.model.apiKeyEnv ?? null],
              [t('Headers variable'), event.endpoint?.model.headersEnv ?? null],
            ]}
          />
        </Sheet>
      );
    case 'run_forked':
      return <ForkView event={event} />;
    case 'checkpoint':
      return <CheckpointView run={run} event={event} />;
    case 'segment_written':
      return <SegmentView event={event} />;
    case 'self_checked':
      return <SelfCheckView event={event} />;
    case 'rollback':
      return <RollbackView event={event} />;
    case 'paused':
    case 'unpaused':
      return (
        <Sheet title={CONTROL_LABELS[event.type]} time={time}>
          <p className="muted">
            {event.type === 'paused' ? t('The run waited here, between calls.') : t('The run went on from its pause.')}
          </p>
          {causeOf(event) && <p>{causeOf(event)}</p>}
        </Sheet>
      );
    case 'run_ended':
      return (
        <Sheet title={END_LABELS[event.status]} time={time}>
          <Callout tone={END_TONES[event.status]} title={translated(event).message}>
            {event.fix && translated(event).fix}
          </Callout>
          <ReportsNote run={run} />
          <LastReply detail={detail} />
        </Sheet>
      );
    case 'user_message':
      return <MessageView run={run} event={event} />;
    case 'notice':
      return (
        <Sheet title={event.label ? fromEngine(messagesOf(event).label ?? '') : NOTICE_LABELS[event.kind]} time={time}>
          {event.recall && <RecallSection recall={event.recall} injected />}
          <TextSection title={t('What the harness told the model')} text={event.text} />
        </Sheet>
      );
    case 'recitation':
      return <RecitationView run={run} event={event} />;
    case 'model_request':
      return <ModelView run={run} request={event} detail={detail} />;
    case 'tool_call':
      return <ToolView run={run} call={event} detail={detail} />;
    case 'memory_version':
    case 'note_edited':
      return <EditView run={run} event={event} row={detail.row} />;
    case 'memory_conflict':
    case 'file_written':
      return (
        <Sheet title={event.type === 'file_written' ? t('File written') : t('Conflict')} time={time}>
          <Write run={run} event={event} />
        </Sheet>
      );
    case 'older_copy_merged':
      return <OlderCopyView run={run} event={event} />;
    case 'clearing':
      return <ClearingView run={run} event={event} />;
    case 'compaction':
      return <CompactionView run={run} event={event} />;
    case 'diagnostic':
      return <DiagnosticView event={event} />;
    case 'subagent_started':
      return <SubagentView run={run} event={event} />;
    case 'raw_record':
      return (
        <Sheet title={t('Unknown records')} note={t('As the log has it')} time={time}>
          {[event, ...detail.related].map(
            (each) => each.type === 'raw_record' && <TextSection key={each.seq} title={each.kind} text={each.json} />,
          )}
        </Sheet>
      );
    case 'run_totals':
      return (
        <Sheet title={t('Totals')} time={time}>
          <p className="muted">{t('The log has figures for the whole run, and none for each call.')}</p>
          <UsageTable usage={event.usage} cost={event.cost} simulated={false} />
        </Sheet>
      );
    case 'model_reply':
    case 'model_error':
    case 'stated_totals':
      return (
        <Sheet title={t('Totals')} time={time}>
          <TextSection title={t('Event')} text={JSON.stringify(event, null, 2)} />
        </Sheet>
      );
    case 'approval_requested':
    case 'approval_answered':
    case 'tool_result':
      // Reached only where the log lacks the call that this answers.
      return (
        <Sheet title={t('Outcome of an unrecorded call')} time={time}>
          <TextSection title={t('Event')} text={JSON.stringify(event, null, 2)} />
        </Sheet>
      );
  }
}

/** The reply that a run ended on. */
export function LastReply({ detail }: { detail: EventDetail }): JSX.Element {
  const finished = detail.event.type === 'run_ended' && detail.event.status === 'finished';
  const text = replyText(relatedOf(detail, 'model_reply')?.reply.blocks ?? []);
  return <TextSection title={finished ? t('Final answer') : t('Last reply')} text={text} prose />;
}

function RecitationView({ run, event }: { run: RunDigest; event: RunEvent<'recitation'> }): JSX.Element {
  const size = useRowSize(run.id, event.seq, event.tokens);
  const note = [
    t('{count, plural, one {# line} other {# lines}}', { count: event.lines }),
    size && sizeNote(size),
    FORM_LABELS[event.form],
  ].join(' · ');
  return (
    <Sheet title={t('Recitation')} note={note} time={event.time}>
      {event.carries.map((seq) => (
        <VersionDiff key={seq} runId={run.id} seq={seq} title={t('First to carry your edit')} />
      ))}
      <TextSection title={t('Exact text')} text={event.text} />
    </Sheet>
  );
}

function DiagnosticView({ event }: { event: RunEvent<'diagnostic'> }): JSX.Element {
  const { kind, about, turn } = event;
  const explain = (): void => (about === null ? selectTab('cache') : selectEvent({ seq: about, turn }, 'cache'));
  return (
    <Sheet title={DIAGNOSTIC_LABELS[kind]} time={event.time}>
      <Callout tone={kind === 'run_failed' ? 'danger' : 'warning'} title={translated(event).message}>
        {translated(event).fix}
      </Callout>
      <p className="sheet-links">
        {kind === 'cache_miss' && <LinkButton onClick={explain}>{t('Explain the miss')}</LinkButton>}
        {about !== null && (
          <LinkButton onClick={() => selectEvent({ seq: about, turn })}>{t('Show what it concerns')}</LinkButton>
        )}
      </p>
    </Sheet>
  );
}
