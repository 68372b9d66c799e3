import type { JSX } from 'react';
import { isStandalone } from '../../lib/api/standalone.ts';
import { type Command, isOffered } from '../../lib/commands/command.ts';
import { keyLabel } from '../../lib/commands/keys.ts';
import { t } from '../../lib/i18n/t.ts';
import { commandGroups } from '../../state/commands.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import '../../ui/commands.css';

// The editor handles these itself.
const EDITOR_KEYS: { title: string; commands: Pick<Command, 'title' | 'keys' | 'needsEngine'>[] } = {
  title: t('In a memory file'),
  commands: [
    { title: t('Save'), keys: ['mod+s'] },
    { title: t('Tick or untick the item'), keys: ['Alt+X'] },
    { title: t('Indent, outdent'), keys: ['mod+]', 'mod+['] },
    { title: t('Leave the editor'), keys: ['Esc'] },
  ],
};

export function KeySheet(): JSX.Element {
  const groups = [...commandGroups(), ...(isStandalone ? [] : [EDITOR_KEYS])]
    .map(({ title, commands }) => ({
      title,
      commands: commands.filter((command) => command.keys && isOffered(command)),
    }))
    .filter(({ commands }) => commands.length > 0);
  return (
    <Dialog title={t('Keyboard shortcuts')} width={600}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="dialog-body" tabIndex={0}>
        <div className="key-sheet">
          {groups.map(({ title, commands }) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {commands.map((command) => (
                  <div key={command.title}>
                    <dt>{command.title}</dt>
                    <dd>
                      {command.keys?.map((key) => (
                        <kbd key={key}>{keyLabel(key)}</kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
