import { Plug } from 'lucide-react';
import { type JSX, useState } from 'react';
import { spendingOf } from '../../../shared/analysis/recall/spending.ts';
import { formatTokens, preview } from '../../../shared/base/format.ts';
import type { ExternalCall } from '../../../shared/memory/long-term.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { readableArguments } from '../../run/inspector/arguments.ts';
import { actorLabel, RecordLinks, scopeLabel, When } from '../../run/recall/labels.tsx';
import { RecallSection } from '../../run/recall/RecallSection.tsx';
import { runCommand } from '../../state/commands.ts';
import { Await } from '../../ui/Await.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Facts } from '../../ui/Section.tsx';
import { TextSection } from '../../ui/Sheet.tsx';
import { EmptyState } from '../../ui/States.tsx';
import { Row } from './RecordList.tsx';

const PAGE = 100;

export function CallsPane(): JSX.Element {
  const [before, setBefore] = useState<number>();
  const [chosen, setChosen] = useState<number>();
  const fetched = useApi('GET /api/memory/calls', { before, count: PAGE });
  return (
    <Await fetched={fetched}>
      {(calls) => {
        const selected = calls.find(({ id }) => id === chosen) ?? calls[0];
        if (!selected && before === undefined) return <NoCalls />;
        return (
          <div className="lt-body">
            <section className="fill-column lt-master" aria-label={t('Calls')}>
              <ul key={before} className="plain-list lt-rows">
                {calls.map((call) => (
                  <Row key={call.id} selected={call === selected} onSelect={() => setChosen(call.id)}>
                    <CallLines call={call} />
                  </Row>
                ))}
              </ul>
              {(calls.length === PAGE || before !== undefined) && (
                <div className="flex-row muted-note lt-footer">
                  <Button size="small" disabled={before === undefined} onClick={() => setBefore(undefined)}>
                    {t('Newest')}
                  </Button>
                  <Button size="small" disabled={calls.length < PAGE} onClick={() => setBefore(calls.at(-1)?.id)}>
                    {t('Older')}
                  </Button>
                </div>
              )}
            </section>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
            <section key={selected?.id} className="lt-detail" aria-label={t('Call')} tabIndex={0}>
              {selected && <CallSheet call={selected} calls={calls} />}
            </section>
          </div>
        );
      }}
    </Await>
  );
}

function NoCalls(): JSX.Element {
  const connect = <Button onClick={() => runCommand('connect')}>{t('Connect Claude Code or Codex…')}</Button>;
  return (
    <EmptyState icon={Plug} title={t('No other agent has called yet')} action={connect}>
      {t('Give Claude Code, Codex or any MCP client this memory, and its calls appear here as it makes them.')}
    </EmptyState>
  );
}

function CallLines({ call }: { call: ExternalCall }): JSX.Element {
  const subject = readableArguments(call.arguments)
    ?.map(([, value]) => value.replace(/[[\]"]/g, '').trim())
    .join(' · ');
  return (
    <>
      <span className="truncate">
        <code>{call.tool}</code> <span className="muted">{preview(subject ?? '', 200)}</span>
      </span>
      <span className="flex-row lt-row-facts">
        <span className="truncate">
          {actorLabel(call.actor)} · {scopeLabel(call.workspace)}
        </span>
        {call.failed && <Badge tone="danger">{t('Failed')}</Badge>}
        <span className="grow" />
        <span className="num">{t('{tokens} tokens', { tokens: formatTokens(call.tokens) })}</span>
        <When time={call.time} short />
      </span>
    </>
  );
}

function CallSheet({ call, calls }: { call: ExternalCall; calls: ExternalCall[] }): JSX.Element {
  const later = calls.filter(({ id, actor }) => id > call.id && actor.run === call.actor.run).reverse();
  return (
    <div className="sections">
      <div className="flex-row lt-title">
        <h2>
          <code>{call.tool}</code>
        </h2>
        {call.failed && <Badge tone="danger">{t('Failed')}</Badge>}
        <span className="faint">
          {t('about {count, plural, one {# token} other {# tokens}}', { count: call.tokens })}
        </span>
        <span className="grow" />
        <When time={call.time} />
      </div>
      <Facts
        facts={[
          [t('Called by'), actorLabel(call.actor)],
          [t('Workspace'), call.workspace],
          [t('Records'), call.records.length > 0 ? <RecordLinks key="records" ids={call.records} /> : null],
        ]}
      />
      {call.recall && <RecallSection recall={call.recall} spent={spendingOf(call, later)} />}
      <TextSection title={t('Arguments')} text={call.arguments} />
      <TextSection title={t('Result')} text={call.text} />
    </div>
  );
}
