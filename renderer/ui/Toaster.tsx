import { X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { JSX } from 'react';
import { t } from '../lib/i18n/t.ts';
import { dismissToast, useToasts } from '../state/toast.ts';
import { BareIconButton } from './Button.tsx';
import { Callout } from './States.tsx';
import './Toaster.css';

export function Toaster(): JSX.Element {
  const toasts = useToasts((state) => state.toasts);
  return (
    <Toast.Provider label={t('Notification')}>
      {toasts.map(({ id, tone, message, detail }) => (
        <Toast.Root key={id} className="toast" duration={detail ? 12_000 : 3000} onOpenChange={() => dismissToast(id)}>
          <Callout tone={tone} title={message}>
            {detail}
          </Callout>
          <Toast.Close asChild>
            <BareIconButton icon={X} label={t('Dismiss')} />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="plain-list toaster" label={t('Notifications ({key})', { key: 'F8' })} />
    </Toast.Provider>
  );
}
