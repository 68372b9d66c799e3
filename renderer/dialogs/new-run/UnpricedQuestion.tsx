import type { JSX } from 'react';
import type { Problem } from '../../../shared/base/errors.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { Button } from '../../ui/Button.tsx';
import { Callout } from '../../ui/States.tsx';

/** Puts an `unpriced_budget` refusal to the person. */
export function UnpricedQuestion({ problem, onGoOn }: { problem: Problem; onGoOn(): void }): JSX.Element {
  return (
    <Callout tone="warning" title={translated(problem).message} alert>
      {t('Give it a price in New Run or the settings file, or let only the turn budget limit this run.')}
      <div className="flex-row new-run-choices">
        <Button onClick={onGoOn}>{t('Start with Only the Turn Budget')}</Button>
      </div>
    </Callout>
  );
}
