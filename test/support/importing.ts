import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ReadOptions } from '../../electron/importers/import-pass.ts';
import { Importer } from '../../electron/importers/importer.ts';
import { Store } from '../../electron/store/store.ts';
import { tempFolder, writeFiles } from './folders.ts';

/** An empty store, and a folder of logs to import into it. */
export function logsToImport(files: Record<string, string | Uint8Array> = {}) {
  const folder = tempFolder(files);
  const home = tempFolder();
  const store = new Store(home);
  onTestFinished(() => store.close());
  const path = (name: string) => join(folder, name);
  const read = async (names = ['.'], options: ReadOptions = {}) => {
    const result = await new Importer(store).read(names.map(path), options);
    return { ...result, run: result.runs[0]! };
  };
  return {
    home,
    store,
    path,
    read,
    write: (name: string, content: string | Uint8Array) => writeFiles(folder, { [name]: content }),
    append: (name: string, content: string | Uint8Array) => appendFileSync(path(name), content),
    rows: (id: string) => store.run(id).views.rows(0, 100_000),
  };
}

/** Imports one file, and gives its first run. */
export async function importLog(content: { toString(): string } | Uint8Array) {
  const logs = logsToImport({ 'one.jsonl': content instanceof Uint8Array ? content : String(content) });
  const result = await logs.read();
  return { ...result, logs, stored: logs.store.run(result.run.id), rows: logs.rows(result.run.id) };
}
