import { Ellipsis, EyeOff, Globe, Link, Pencil, Trash2, Undo2 } from 'lucide-react';
import type { JSX } from 'react';
import {
  PROFILE_ID,
  type RecallEntry,
  type RecordDetail,
  UNKNOWN_WORKSPACE,
} from '../../../shared/memory/long-term.ts';
import { api } from '../../lib/api/client.ts';
import { useAction } from '../../lib/api/useAction.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { KIND_LABELS, scopeLabel, When, Who } from '../../run/recall/labels.tsx';
import { openDialog } from '../../state/dialogs.ts';
import { type LongTermAddress, scopeOf } from '../../state/long-term-view.ts';
import { Badge } from '../../ui/Badge.tsx';
import { BareIconButton, Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { Facts } from '../../ui/Section.tsx';
import { Callout, EmptyState, ErrorState, InlineProblem, LoadingState } from '../../ui/States.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';
import { EditDialog, EraseDialog, LinkDialog, ShareDialog } from './RecordDialogs.tsx';
import { History, Links, Recalls } from './RecordSections.tsx';
import { refreshMemory, SLOWLY } from './refreshing.ts';

export function RecordSheet({ view }: { view: LongTermAddress }): JSX.Element {
  const id = view.record;
  // Only the profile depends on the scope; a link may lead to a record outside it.
  const input = id ? { id, ...(id === PROFILE_ID && scopeOf(view)) } : null;
  const { data, error, reload } = useApi('GET /api/memory/records/:id', input, SLOWLY);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section className="lt-detail" aria-label={t('Record')} tabIndex={0}>
      {!id ? (
        <EmptyState title={t('No record is selected')}>
          {t('Choose one to see who wrote it, its links and every recall.')}
        </EmptyState>
      ) : error && (!data || error.code === 'not_found') ? (
        <ErrorState problem={error} onRetry={reload} />
      ) : data ? (
        <Details record={data} />
      ) : (
        <LoadingState />
      )}
    </section>
  );
}

function Details({ record }: { record: RecordDetail & { recalls: RecallEntry[] } }): JSX.Element {
  const { id, kind, text, forgotten, file } = record;
  const action = useAction();
  const toggle = async (): Promise<void> => {
    await api(forgotten ? 'POST /api/memory/records/:id/restore' : 'POST /api/memory/records/:id/forget', { id });
    refreshMemory();
  };
  const stored = kind !== 'profile';
  return (
    <div className="sections">
      <div className="flex-row lt-title">
        <h2>
          {KIND_LABELS[kind]} {stored && <code className="faint">{id}</code>}
        </h2>
        {record.passive && <Badge>{t('Captured passively')}</Badge>}
        <span className="grow" />
        <CopyButton text={text} label={t('Copy text')} />
        {stored && !forgotten && (
          <Button size="small" icon={Pencil} onClick={() => openDialog(<EditDialog record={record} />)}>
            {t('Edit')}
          </Button>
        )}
        {stored && (
          <>
            <Button
              size="small"
              icon={forgotten ? Undo2 : EyeOff}
              busy={action.busy}
              onClick={() => action.run(toggle)}
            >
              {forgotten ? t('Undo forgetting') : t('Forget')}
            </Button>
            <Menu trigger={<BareIconButton icon={Ellipsis} label={t('More for this record')} />}>
              <MenuItem icon={Link} disabled={forgotten} onSelect={() => openDialog(<LinkDialog id={id} />)}>
                {t('Link to…')}
              </MenuItem>
              {record.workspace !== null && (
                <MenuItem
                  icon={Globe}
                  disabled={forgotten}
                  onSelect={() => openDialog(<ShareDialog record={record} />)}
                >
                  {t('Share with all workspaces…')}
                </MenuItem>
              )}
              <MenuItem icon={Trash2} onSelect={() => openDialog(<EraseDialog record={record} />)}>
                {t('Erase for good…')}
              </MenuItem>
            </Menu>
          </>
        )}
      </div>
      {action.problem && <InlineProblem problem={action.problem} />}
      {forgotten && <Callout title={t('Forgotten')}>{t('No agent can find or read it until you undo that.')}</Callout>}
      <TextBlock text={text} className="lt-text" />
      {stored ? (
        <Facts
          facts={[
            [record.passive ? t('Noted by') : t('Written by'), <Who key="who" actor={record.author} />],
            [t('Added'), <When key="when" time={record.createdAt} />],
            [t('Source'), record.source],
            [
              t('Scope'),
              record.workspace === UNKNOWN_WORKSPACE
                ? scopeLabel(UNKNOWN_WORKSPACE)
                : (record.workspace ?? t('Global: every workspace')),
            ],
            [t('Kept in'), file && <code key="file">{file}</code>],
            [
              t('Fetched'),
              record.uses > 0 ? t('{count, plural, one {# time} other {# times}}', { count: record.uses }) : null,
            ],
          ]}
        />
      ) : (
        <p className="faint">
          {t('An agent gets this from memory_get("profile"). It is made of the preferences in scope.')}
        </p>
      )}
      <Links links={record.links} />
      {stored && <Recalls recalls={record.recalls} />}
      {stored && <History record={record} />}
    </div>
  );
}
