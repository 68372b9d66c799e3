import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { type JSX, type ReactNode, useEffect, useRef, useState } from 'react';
import { formatUsd } from '../../../shared/base/format.ts';
import { groupProblems, type ProblemGroup } from '../../../shared/run/problem-groups.ts';
import type { Diagnostic, Loss, RunDigest, RunSummary } from '../../../shared/run/views.ts';
import { openCitations } from '../../dialogs/citations/CitationsDialog.tsx';
import { api } from '../../lib/api/client.ts';
import type { Fetched } from '../../lib/api/useApi.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { isActive } from '../../state/runs.ts';
import { selectEvent, useSelection } from '../../state/selection.ts';
import { toast } from '../../state/toast.ts';
import { useTurns } from '../../state/turns.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { LinkButton } from '../../ui/Button.tsx';
import { TurnLink } from '../../ui/Sheet.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { DIAGNOSTIC_LABELS } from '../trace/labels.ts';
import { Restore } from './Writes.tsx';

const AT_FIRST = 2;
const AT_ONCE = 100;

/** All that the loop raised and the detectors found, by kind, with the costliest first. */
export function ProblemsTab({ run, summary }: { run: RunDigest; summary: Fetched<RunSummary> }): JSX.Element {
  if (summary.data?.diagnostics.length === 0) {
    return (
      <EmptyState
        icon={CircleCheck}
        title={isActive(run) ? t('No problems so far') : t('No problems')}
        action={<FailedCalls run={run} />}
      >
        {t('Loops, cache misses, a neglected plan, failed citations and the like are listed here, each with its fix.')}
      </EmptyState>
    );
  }
  return (
    <Await fetched={summary}>
      {({ diagnostics }) => (
        <>
          <ul className="plain-list problems" aria-label={t('Problems')}>
            {groupProblems(diagnostics).map((group) => (
              <Group key={group.kind} run={run} group={group} />
            ))}
          </ul>
          <FailedCalls run={run} />
        </>
      )}
    </Await>
  );
}

/** The chart's error marks would otherwise seem to be missing from the list. */
function FailedCalls({ run }: { run: RunDigest }): ReactNode {
  const count = useTurns(run).filter(({ marks }) => marks.includes('error')).length;
  if (count === 0) return null;
  return (
    <p className="problems-errors muted">
      {t('{count, plural, one {# turn} other {# turns}} had a failed call. A failure alone is not listed here.', {
        count,
      })}{' '}
      <LinkButton onClick={() => runCommand('next error')}>{t('Go to the next error')}</LinkButton>
    </p>
  );
}

function Group({ run, group: { kind, problems, lost } }: { run: RunDigest; group: ProblemGroup }): JSX.Element {
  const [count, setCount] = useState(AT_FIRST);
  const selected = useSelection((state) => state.seq);
  const shown = problems.filter(({ seq }, index) => index < count || seq === selected);
  return (
    <>
      {shown.map((diagnostic, index) => (
        <Item
          key={`${diagnostic.seq} ${diagnostic.message}`}
          run={run}
          diagnostic={diagnostic}
          withFix={diagnostic.fix !== shown[index - 1]?.fix}
          heading={
            index === 0 && (
              <>
                <strong>{DIAGNOSTIC_LABELS[kind]}</strong>
                {problems.length > 1 && <Badge>{problems.length}</Badge>}
                {lost && <span className="num muted">{describeLoss(lost)}</span>}
              </>
            )
          }
          withLoss={problems.length > 1 && kind !== 'cache_miss'}
        />
      ))}
      {shown.length < problems.length && (
        <li className="problem-more">
          <LinkButton onClick={() => setCount(count + AT_ONCE)}>
            {t('Show more ({count, number} left)', { count: problems.length - shown.length })}
          </LinkButton>
        </li>
      )}
    </>
  );
}

function describeLoss({ turns, usd }: Loss): string {
  const inTurns = turns > 0 && t('{count, plural, one {# turn} other {# turns}}', { count: turns });
  return [usd !== null && formatUsd(usd), inTurns].filter(Boolean).join(' · ');
}

interface ItemProps {
  run: RunDigest;
  diagnostic: Diagnostic;
  /** Of its group, where it is the first. */
  heading: ReactNode;
  withFix: boolean;
  withLoss: boolean;
}

function Item({ run, diagnostic, heading, withFix, withLoss }: ItemProps): JSX.Element {
  const { kind, turn, seq, about, message, fix, restorable, lost } = translated(diagnostic);
  const evidence = (diagnostic.evidence ?? []).map(translated);
  const selected = useSelection((state) => state.seq === seq);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) item.current?.scrollIntoView({ block: 'nearest' });
  }, [selected]);
  return (
    <li ref={item} className="problem" data-follows={!heading || undefined} aria-current={selected || undefined}>
      {heading &&
        (kind === 'run_failed' ? <CircleAlert color="var(--danger)" /> : <TriangleAlert color="var(--warning)" />)}
      <p className="flex-row problem-head">
        {heading}
        <span className="grow" />
        {kind === 'cache_miss' && (
          <LinkButton onClick={() => selectEvent({ seq: about ?? seq, turn }, 'cache')}>{t('Explain')}</LinkButton>
        )}
        {kind === 'citation_failed' && (
          <LinkButton onClick={() => openCitations(run)}>{t('Show citations')}</LinkButton>
        )}
        {(kind === 'plan_gutted' || kind === 'merge_conflict') && (
          <LinkButton onClick={() => selectEvent({ seq, turn }, 'detail')}>{t('Show the change')}</LinkButton>
        )}
        <TurnLink turn={turn} seq={seq} />
      </p>
      <p>
        {message} {withLoss && lost && <span className="num muted">{describeLoss(lost)}</span>}
      </p>
      {evidence.length > 0 && (
        <ul className="problem-evidence" aria-label={t('Evidence')}>
          {evidence.map((each) => (
            <li key={`${each.seq} ${each.text}`}>
              <TurnLink turn={each.turn} seq={each.seq} />
              <span className="muted truncate" title={each.text}>
                {each.text}
              </span>
            </li>
          ))}
        </ul>
      )}
      {withFix && <p className="faint">{fix}</p>}
      {restorable && about !== null && !run.imported && (
        <Restore label={t('Restore the plan')} restore={() => restorePlan(run.id, about)} />
      )}
    </li>
  );
}

async function restorePlan(id: string, version: number): Promise<void> {
  const { before } = await api('GET /api/runs/:id/memory-versions/:seq', { id, seq: version });
  const { plan } = await api('GET /api/runs/:id/memory', { id });
  await api('PUT /api/runs/:id/memory/:file', { id, file: 'plan', base: plan.text, text: before });
  toast(t('Restored the plan.'), 'success', t('The version that it replaced is in the file’s history.'));
}
