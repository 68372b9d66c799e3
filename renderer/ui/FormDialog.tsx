import type { ComponentProps, JSX, ReactNode } from 'react';
import { useAction } from '../lib/api/useAction.ts';
import { t } from '../lib/i18n/t.ts';
import { closeDialog } from '../state/dialogs.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { type Discardable, DiscardDraft } from './DiscardDraft.tsx';
import { Form } from './Form.tsx';
import { InlineProblem } from './States.tsx';

interface DialogFormProps {
  verb: string;
  ready?: boolean;
  dangerous?: boolean;
  draft?: Discardable;
  /** A second way to finish, at the far end of the footer. */
  other?: { verb: string; submit(): Promise<unknown> };
  /** Resolves to false to stay open, where the form shows its own errors. */
  submit(): Promise<unknown>;
  children: ReactNode;
}

export function FormDialog({
  title,
  width = 560,
  ...form
}: DialogFormProps & { title: string; width?: number }): JSX.Element {
  return (
    <Dialog title={title} width={width}>
      <DialogForm {...form} />
    </Dialog>
  );
}

/** Below the fold of a long form, a refusal would make the button seem dead. */
function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** A form that closes its dialog once it is sent. It stays open, with what was typed, where it is refused. */
export function DialogForm(props: DialogFormProps): JSX.Element {
  const { verb, ready = true, dangerous, draft, other, submit, children } = props;
  const action = useAction();
  async function finish(send: typeof submit): Promise<void> {
    if ((await send()) === false) return;
    closeDialog();
    draft?.discard();
  }
  return (
    <Form onSubmit={() => !action.busy && action.run(() => finish(submit))}>
      <div className="dialog-body">
        {children}
        {action.problem && (
          <div ref={scrollIntoView}>
            <InlineProblem problem={action.problem} />
          </div>
        )}
      </div>
      <FormFooter {...{ verb, draft }} variant={dangerous ? 'danger' : 'primary'} disabled={!ready} busy={action.busy}>
        {other && (
          <Button className="dialog-discard" onClick={() => action.run(() => finish(other.submit))}>
            {other.verb}
          </Button>
        )}
      </FormFooter>
    </Form>
  );
}

type FormFooterProps = Pick<DialogFormProps, 'verb' | 'draft'> & ComponentProps<typeof Button>;

/** Cancel, and the button that sends the form, which takes the other props. `children` come first. */
export function FormFooter({ verb, draft, children, ...submit }: FormFooterProps): JSX.Element {
  return (
    <div className="dialog-footer">
      {children}
      {draft && <DiscardDraft draft={draft} />}
      <Button onClick={closeDialog}>{t('Cancel')}</Button>
      <Button type="submit" variant="primary" {...submit}>
        {verb}
      </Button>
    </div>
  );
}
