import type { ComponentProps, JSX } from 'react';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { refreshMemory } from './refreshing.ts';

/** A dialog that changes the memory. */
export function MemoryForm({ submit, ...props }: ComponentProps<typeof FormDialog>): JSX.Element {
  return <FormDialog {...props} submit={() => submit().then(refreshMemory)} />;
}
