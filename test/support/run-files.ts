import { checkRunFile } from '../../electron/importers/run-file/import-run-file.ts';
import type { Store } from '../../electron/store/store.ts';

/** `added` is false where the store already held all of it. */
export async function importRunFile(store: Store, path: string, name = path) {
  const checked = await checkRunFile(store, path, name);
  const added = await checked.write();
  return { run: store.run(checked.id), added };
}
