import { FlaskRound } from 'lucide-react';
import type { JSX } from 'react';
import { t } from '../../lib/i18n/t.ts';
import { BareIconButton } from '../../ui/Button.tsx';
import { CommandMenuItems } from '../../ui/CommandButton.tsx';
import { Menu } from '../../ui/Menu.tsx';

const LAB_COMMANDS = ['experiments', 'checks', 'known-errors'];

export function LabMenu(): JSX.Element {
  const label = t('Experiments and checks');
  return (
    <Menu align="start" trigger={<BareIconButton size="medium" icon={FlaskRound} label={label} title={label} />}>
      <CommandMenuItems ids={LAB_COMMANDS} />
    </Menu>
  );
}
