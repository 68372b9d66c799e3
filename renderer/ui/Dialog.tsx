import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type JSX, type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { t } from '../lib/i18n/t.ts';
import { closeDialog } from '../state/dialogs.ts';
import { BareIconButton } from './Button.tsx';
import { recoverFocus } from './focus.ts';
import './Dialog.css';

interface DialogProps {
  title: string;
  /** Leaves out the title bar; the title still names the dialog. */
  bare?: boolean;
  width?: number;
  onClose?(): void;
  /** Usually a `.dialog-body`, which scrolls, and a `.dialog-footer`. */
  children: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({
  title,
  bare = false,
  width = 520,
  onClose = closeDialog,
  children,
}: DialogProps): JSX.Element {
  const [opener] = useState(() => document.activeElement);
  const content = useRef<HTMLDivElement>(null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content
          ref={content}
          className="dialog"
          style={{ width }}
          aria-describedby={undefined}
          onKeyDown={submitOnModEnter}
          onInteractOutside={(event) => {
            // A stray click must not throw a form away.
            if (content.current?.querySelector('form')) event.preventDefault();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            recoverFocus(opener);
          }}
        >
          <Radix.Title className={bare ? 'visually-hidden' : 'dialog-title'}>{title}</Radix.Title>
          {children}
          {!bare && <BareIconButton icon={X} label={t('Close')} className="dialog-close" onClick={onClose} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** In a field of several lines, Enter alone starts a new one. */
function submitOnModEnter(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, target } = event;
  if (key !== 'Enter' || !(ctrlKey || metaKey) || !(target instanceof HTMLTextAreaElement)) return;
  event.preventDefault();
  target.form?.querySelector<HTMLElement>('[type="submit"]')?.click();
}
