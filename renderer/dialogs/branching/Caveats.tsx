import type { JSX } from 'react';
import type { ForkPreview } from '../../../shared/api/branching.ts';
import { preview } from '../../../shared/base/format.ts';
import { translated } from '../../lib/i18n/from-engine.ts';
import { t } from '../../lib/i18n/t.ts';
import { Callout } from '../../ui/States.tsx';

const FILES_NAMED = 4;

export function Caveats({ point }: { point: ForkPreview }): JSX.Element {
  const { caveats, files } = translated(point);
  const names = files
    .slice(0, FILES_NAMED)
    .map(({ path }) => preview(path, 60))
    .join(', ');
  const more = files.length - FILES_NAMED;
  return (
    <Callout title={t('What cannot be wound back')}>
      <ul className="fork-caveats">
        {caveats.map((caveat) => (
          <li key={caveat}>{caveat}</li>
        ))}
      </ul>
      {files.length > 0 && (
        <p className="faint">
          {more > 0
            ? t('Wound back for the fork: {names} and {more, number} more.', { names, more })
            : t('Wound back for the fork: {names}.', { names })}
        </p>
      )}
      {point.workspace && (
        <p className="faint">{t('It works in a copy of the project: {workspace}', { workspace: point.workspace })}</p>
      )}
    </Callout>
  );
}
