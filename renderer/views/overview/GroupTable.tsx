import { type JSX, useState } from 'react';
import { type Dimension, type OverviewGroup, TURN_ORDERS } from '../../../shared/analysis/overview/report.ts';
import { caveatsOf } from '../../../shared/analysis/overview/wording.ts';
import { formatCount } from '../../../shared/base/format.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { LinkButton } from '../../ui/Button.tsx';
import { ColumnHeads } from '../../ui/ColumnHeads.tsx';
import { changeView, MEASURES, nameOf, type OverviewAddress } from './view.ts';

/** On a screen this wide the tables stand side by side, and each has the whole height. */
const AT_FIRST = matchMedia('(width >= 2400px)').matches ? 30 : 6;
const FIGURES = [t('Runs'), t('Calls'), ...TURN_ORDERS.map((measure) => MEASURES[measure].heading)];
const WORDING: Record<Dimension, { heading: string; name: string; showAll(count: number): string }> = {
  day: { heading: t('Day'), name: t('By day'), showAll: (count) => t('Show all {count, number} days', { count }) },
  model: {
    heading: t('Model'),
    name: t('By model'),
    showAll: (count) => t('Show all {count, number} models', { count }),
  },
  project: {
    heading: t('Project'),
    name: t('By project'),
    showAll: (count) => t('Show all {count, number} projects', { count }),
  },
};

export function GroupTable({
  by,
  groups,
  view,
}: {
  by: Dimension;
  groups: OverviewGroup[];
  view: OverviewAddress;
}): JSX.Element {
  const [all, setAll] = useState(false);
  return (
    <section className="overview-table">
      <table aria-label={WORDING[by].name}>
        <ColumnHeads names={[WORDING[by].heading, ...FIGURES]} />
        <tbody>
          {(all ? groups : groups.slice(0, AT_FIRST)).map((group) => (
            <GroupRow key={group.key} by={by} group={group} view={view} />
          ))}
        </tbody>
      </table>
      {groups.length > AT_FIRST && (
        <LinkButton onClick={() => setAll(!all)}>
          {all ? t('Show fewer') : WORDING[by].showAll(groups.length)}
        </LinkButton>
      )}
    </section>
  );
}

function GroupRow({ by, group, view }: { by: Dimension; group: OverviewGroup; view: OverviewAddress }): JSX.Element {
  const { key } = group;
  const focused = view.focus?.by === by && view.focus.key === key;
  const caveats = caveatsOf(group);
  return (
    <tr>
      <th scope="row" title={key}>
        {nameOf(by, key)}
      </th>
      <td className="num muted">{formatCount(group.runs)}</td>
      <td className="num muted">{formatCount(group.calls)}</td>
      {TURN_ORDERS.map((measure) => (
        <td key={measure}>
          <button
            type="button"
            className={MEASURES[measure].size(group) ? 'choice num' : 'choice num faint'}
            title={`${fromEngine(caveats[measure])} ${t('List the turns behind it.')}`.trim()}
            aria-pressed={focused && view.measure === measure}
            onClick={() => changeView({ measure, focus: { by, key } })}
          >
            {MEASURES[measure].describe(group)}
          </button>
        </td>
      ))}
    </tr>
  );
}
