import { Import } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import { rich, t } from '../../lib/i18n/t.ts';
import { runCommand } from '../../state/commands.ts';
import { BareIconButton, LinkButton } from '../../ui/Button.tsx';
import { CommandMenuItems } from '../../ui/CommandButton.tsx';
import { Menu } from '../../ui/Menu.tsx';

const WAYS_IN = ['connect', 'import', 'follow-sessions', 'open-folder', 'recording'];

/** Every way in for another agent's work. */
export function AgentsMenu(): JSX.Element {
  const name = t('Import or follow other agents');
  return (
    <Menu trigger={<BareIconButton icon={Import} label={name} title={name} />}>
      <CommandMenuItems ids={WAYS_IN} />
    </Menu>
  );
}

export function OtherAgents(): JSX.Element {
  const link =
    (id: string) =>
    (label: ReactNode): JSX.Element => <LinkButton onClick={() => runCommand(id)}>{label}</LinkButton>;
  return (
    <p className="muted">
      {rich(
        'Already run an agent? <traces>Import its traces</traces>, <follow>follow it live</follow>, or <folder>open its planning files</folder>.',
        { traces: link('import'), follow: link('follow-sessions'), folder: link('open-folder') },
      )}
    </p>
  );
}
