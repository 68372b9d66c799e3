import { Bell, X } from 'lucide-react';
import type { JSX } from 'react';
import { t } from '../../lib/i18n/t.ts';
import { usePreference } from '../../state/preferences.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { askPermission, useAttention } from './attention.ts';

/** A browser lets a page ask only at a click, and a person can judge the request best once a run has needed them. */
export function NotifyOffer(): JSX.Element | null {
  const wanted = useAttention((state) => state.wantsPermission);
  const [declined, setDeclined] = usePreference<boolean>('notifications-declined', false);
  if (!wanted || declined) return null;
  return (
    <div className="flex-row runs-offer">
      <Button variant="ghost" size="small" icon={Bell} onClick={() => void askPermission()}>
        {t('Notify me next time')}
      </Button>
      <IconButton icon={X} label={t('Do not offer notifications')} onClick={() => setDeclined(true)} />
    </div>
  );
}
