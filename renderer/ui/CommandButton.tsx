import type { LucideIcon } from 'lucide-react';
import type { JSX } from 'react';
import { keyLabel } from '../lib/commands/keys.ts';
import { commandById, runCommand } from '../state/commands.ts';
import { IconButton } from './Button.tsx';
import { MenuItem } from './Menu.tsx';

/** A command as an icon, with its title and key in the tooltip. */
export function CommandIconButton({ id, icon }: { id: string; icon: LucideIcon }): JSX.Element {
  const { title, keys } = commandById(id);
  return <IconButton icon={icon} label={title} shortcut={keys?.map(keyLabel)[0]} onClick={() => runCommand(id)} />;
}

export function CommandMenuItems({ ids }: { ids: string[] }): JSX.Element[] {
  return ids.map(commandById).map(({ id, icon, title }) => (
    <MenuItem key={id} icon={icon} onSelect={() => runCommand(id)}>
      {title}
    </MenuItem>
  ));
}
