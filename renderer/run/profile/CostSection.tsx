import { X } from 'lucide-react';
import type { JSX } from 'react';
import { shareOf } from '../../../shared/analysis/profile/amounts.ts';
import type { GroupOrder, ItemOrder } from '../../../shared/analysis/profile/pages.ts';
import {
  type Amounts,
  GROUPINGS,
  type Group,
  type Grouping,
  type ProfileItem,
  type ProfileSummary,
} from '../../../shared/analysis/profile/types.ts';
import { formatCount, formatTokens } from '../../../shared/base/format.ts';
import { MAIN_AGENT } from '../../../shared/events/sources.ts';
import type { RunDigest } from '../../../shared/run/views.ts';
import { useApi } from '../../lib/api/useApi.ts';
import { t } from '../../lib/i18n/t.ts';
import { originColor } from '../../lib/theme/colors.ts';
import { selectEvent } from '../../state/selection.ts';
import { Await } from '../../ui/Await.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { formatSize, itemLabel } from '../../ui/ledger-wording.ts';
import { formatPrice } from '../../ui/run-wording.ts';
import { Segmented } from '../../ui/Tabs.tsx';
import { Icicle } from './Icicle.tsx';
import { openInProfile } from './place.ts';
import { type Column, Name, Table, useBrowsing, WithShare } from './Table.tsx';
import { FOLLOWING, GROUPING_LABELS, groupName } from './wording.ts';

const OPTIONS = GROUPINGS.map((value) => ({ value, label: GROUPING_LABELS[value] }));
const OVER_ITS_LIFE = t('An item is paid for by every call that carries it.');
const HINTS: Partial<Record<Grouping, string>> = {
  prompt: t('What each prompt’s work added, with the cost of carrying it afterwards.'),
  phase: t('What each phase’s work added, with the cost of carrying it afterwards.'),
};

interface CostProps {
  run: RunDigest;
  summary: ProfileSummary;
  by: Grouping;
  /** The key of the group that is looked into. */
  open?: string;
}

/** The icicle, over the groups and their items. */
export function CostSection(props: CostProps): JSX.Element {
  const { run, summary, by, open } = props;
  return (
    <>
      <div className="flex-row profile-tools">
        <span className="faint">{t('Group by')}</span>
        <Segmented label={t('Group by')} options={OPTIONS} value={by} onChange={(next) => openInProfile(next)} />
        {open !== undefined && (
          <Button size="small" icon={X} onClick={() => openInProfile(by)}>
            {t('Show the whole run')}
          </Button>
        )}
        <span className="faint truncate profile-hint">{HINTS[by] ?? OVER_ITS_LIFE}</span>
      </div>
      <Icicle run={run} summary={summary} by={by} open={open} />
      <div className="profile-columns">
        <Groups key={by} {...props} />
        <Items {...props} />
      </div>
    </>
  );
}

function Groups({ run, summary, by, open }: CostProps): JSX.Element {
  const browsing = useBrowsing<GroupOrder>('groups', `${run.id} ${by}`);
  const fetched = useApi('GET /api/runs/:id/profile/groups', { id: run.id, by, ...browsing[0] }, FOLLOWING);
  const hasPlace = by === 'prompt' || by === 'phase' || by === 'agent';
  const columns: Column<Group, GroupOrder>[] = [
    {
      heading: GROUPING_LABELS[by],
      order: 'label',
      cell: (group) => (
        <Name text={groupName(by, group)} color={by === 'origin' ? originColor(group.origin) : undefined} />
      ),
    },
    hasPlace
      ? {
          heading: t('Turn'),
          width: 56,
          order: 'turn',
          cell: (group) => group.key !== '' && group.key !== MAIN_AGENT && <TurnLink group={group} />,
        }
      : { heading: t('Items'), width: 60, order: 'items', optional: true, cell: ({ items }) => formatCount(items) },
    ...amountColumns(summary),
  ];
  return (
    <Await fetched={fetched}>
      {(page) => (
        <Table
          label={t('Groups')}
          columns={columns}
          page={page}
          browsing={browsing}
          usualOrder={summary.measure}
          isChosen={({ key }) => key === open}
          onChoose={({ key }) => openInProfile(by, key === open ? undefined : key)}
        />
      )}
    </Await>
  );
}

function TurnLink({ group: { place } }: { group: Group }): JSX.Element {
  return (
    <LinkButton
      className="num"
      title={t('Show it in the trace')}
      onClick={(event) => {
        event.stopPropagation();
        selectEvent(place, 'detail');
      }}
    >
      {formatCount(place.turn)}
    </LinkButton>
  );
}

function Items({ run, summary, by, open }: CostProps): JSX.Element {
  const scope = open === undefined ? { by: 'origin' as const } : { by, key: open };
  const browsing = useBrowsing<ItemOrder>('items', JSON.stringify([run.id, scope]));
  const fetched = useApi('GET /api/runs/:id/profile/items', { id: run.id, ...scope, ...browsing[0] }, FOLLOWING);
  const columns: Column<ProfileItem, ItemOrder>[] = [
    {
      heading: t('Item'),
      order: 'label',
      cell: (item) => <Name text={itemLabel(item)} color={originColor(item.origin)} />,
    },
    { heading: t('Turn'), width: 56, order: 'turn', cell: ({ turn }) => formatCount(turn) },
    {
      heading: t('Tokens'),
      hint: t('Its size; ~ marks an estimate'),
      width: 68,
      order: 'tokens',
      cell: (item) => (item.tokens ? formatSize(item) : ''),
    },
    {
      heading: t('Calls'),
      hint: t('How many calls carried it'),
      width: 56,
      order: 'turnsCarried',
      cell: ({ turnsCarried }) => (turnsCarried ? formatCount(turnsCarried) : ''),
    },
    ...amountColumns(summary),
  ];
  return (
    <Await fetched={fetched}>
      {(page) => (
        <Table
          label={t('Items')}
          columns={columns}
          page={page}
          browsing={browsing}
          usualOrder={summary.measure}
          onChoose={({ turn, row }) => selectEvent({ turn, seq: row }, 'detail')}
        />
      )}
    </Await>
  );
}

function amountColumns(summary: ProfileSummary): Column<Amounts, 'carried' | 'usd'>[] {
  const carried = {
    heading: t('Carried'),
    hint: t('Tokens, times the calls that carried them'),
    order: 'carried',
  } as const;
  const withShare = (row: Amounts, figure: string) => (
    <WithShare share={shareOf(row, summary, summary.measure)}>{figure}</WithShare>
  );
  if (summary.measure === 'carried')
    return [{ ...carried, width: 128, cell: (row) => withShare(row, formatTokens(row.carried)) }];
  return [
    { ...carried, width: 72, optional: true, cell: (row) => formatTokens(row.carried) },
    { heading: t('Cost'), width: 128, order: 'usd', cell: (row) => withShare(row, formatPrice(row.usd)) },
  ];
}
