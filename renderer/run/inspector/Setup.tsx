import type { JSX } from 'react';
import type { Budget, RunSetup } from '../../../shared/events/events.ts';
import { type ForeignOrigin, SOURCE_NAMES } from '../../../shared/events/sources.ts';
import { fromEngine } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { describeBudget } from '../../ui/run-wording.ts';
import { type Fact, Facts, Section } from '../../ui/Section.tsx';
import { TextBlock } from '../../ui/TextBlock.tsx';
import { describeGaps } from '../request/NotRecorded.tsx';

const CLEARING_MODES = { break_even: t('At break-even'), threshold: t('At a threshold'), off: t('Off') } as const;

/** What the run was started with. */
export function Setup({ setup, budget }: { setup: RunSetup; budget: Budget }): JSX.Element {
  const { foreign, system, tools, settings } = setup;
  return (
    <Section title={t('Set-up')}>
      <Facts facts={foreign ? foreignFacts(setup, foreign) : ownFacts(setup, budget)} />
      {(!foreign || system) && <FoldedText title={t('System prompt')} text={system} />}
      {(!foreign || tools.length > 0) && <FoldedText title={t('Tool schemas')} text={JSON.stringify(tools, null, 2)} />}
      {!foreign && <FoldedText title={t('All settings')} text={JSON.stringify(settings, null, 2)} />}
    </Section>
  );
}

export function FoldedText({ title, text }: { title: string; text: string }): JSX.Element {
  return (
    <details className="sheet-more">
      <summary>{title}</summary>
      <TextBlock text={text} />
    </details>
  );
}

function ownFacts(setup: RunSetup, budget: Budget): Fact[] {
  const { recitation_hook: recitation, two_action_rule: rule, clearing } = setup.settings.context_engineering;
  const count = recitation.read_lines;
  const recited =
    recitation.inject_position === 'end'
      ? t('About {count, plural, one {# line} other {# lines}} at most, at the end of the context', { count })
      : t('About {count, plural, one {# line} other {# lines}} at most, in the system prompt', { count });
  return [
    [t('Model'), setup.model.name],
    [t('Endpoint'), setup.model.baseUrl],
    [
      t('Context window'),
      setup.contextWindow === null
        ? t('unknown')
        : t('{count, plural, one {# token} other {# tokens}}', { count: setup.contextWindow }),
    ],
    [t('Budget'), describeBudget(budget)],
    [t('Recitation'), recitation.enabled ? recited : t('Off')],
    [
      t('Two-action rule'),
      rule.enabled
        ? t('A finding is due after {count, plural, one {# read} other {# reads}}', { count: rule.interval })
        : t('Off'),
    ],
    [t('Clearing'), CLEARING_MODES[clearing.mode]],
    [t('Tools'), setup.tools.map(({ name }) => name).join(', ')],
    [t('Workspace'), setup.workspace],
    [t('Memory folder'), setup.memoryDir],
    [t('Settings file'), setup.settingsFile],
    [t('Harness'), setup.harnessVersion],
  ];
}

function foreignFacts(setup: RunSetup, origin: ForeignOrigin): Fact[] {
  const gaps = describeGaps(origin);
  return [
    [t('Source'), fromEngine(SOURCE_NAMES[origin.source])],
    [t('Harness'), setup.harnessVersion === SOURCE_NAMES[origin.source] ? null : setup.harnessVersion],
    [t('First model'), setup.model.name],
    [t('Endpoint'), setup.model.baseUrl],
    [t('Tools'), setup.tools.map(({ name }) => name).join(', ') || null],
    [t('Workspace'), setup.workspace || null],
    [t('Not recorded'), gaps ? gaps.charAt(0).toUpperCase() + gaps.slice(1) : null],
  ];
}
