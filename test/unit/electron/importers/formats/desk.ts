import { join } from 'node:path';
import type { ReadOptions } from '../../../../../electron/importers/import-pass.ts';
import { Importer } from '../../../../../electron/importers/importer.ts';
import type { EventType } from '../../../../../shared/events/events.ts';
import { rowsOfKind } from '../../../../../shared/export/turn-facts.ts';
import { totalsOf } from '../../../../../shared/run/import-result.ts';
import { replyText } from '../../../../../shared/run/projection/rows.ts';
import type { TraceRow } from '../../../../../shared/run/views.ts';
import { tempFolder, writeFiles } from '../../../../support/folders.ts';
import { openStore } from '../../store/events.ts';

export const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A folder of traces and a store to import them into. Events and rows are those of the first run imported. */
export function desk() {
  const folder = tempFolder();
  const { store } = openStore();
  const ids = new Set<string>();
  const run = () => store.run([...ids][0]!);
  const path = (name: string) => join(folder, name);
  const write = (files: Record<string, unknown>) => {
    for (const [name, content] of Object.entries(files)) {
      writeFiles(folder, { [name]: typeof content === 'string' ? content : JSON.stringify(content, null, 2) });
    }
  };
  const read = async (names: string[], options?: ReadOptions) => {
    const importer = new Importer(store);
    const result = await importer.read(names.map(path), options);
    importer.close();
    for (const { id } of result.runs) ids.add(id);
    return result;
  };
  const rows = <K extends TraceRow['kind']>(kind: K) => rowsOfKind(run().views.rows(0, run().digest().rowCount), kind);
  return {
    store,
    run,
    path,
    write,
    rows,
    importPaths: (...names: string[]) => read(names),
    follow: (name: string) => read([name], { follow: true }),
    import(files: Record<string, unknown>) {
      write(files);
      return read(Object.keys(files));
    },
    events: <T extends EventType>(type: T) => run().log.ofType(type),
    /** The text of each model call, as it finally stands. */
    replies: () =>
      rows('model').map(({ endSeq }) => {
        const event = run().log.get(endSeq!);
        return event?.type === 'model_reply' ? replyText(event.reply.blocks) : null;
      }),
    /** Over every run imported so far. */
    sums() {
      const { turns, toolCalls, usage } = totalsOf([...ids].map((id) => store.run(id).digest()));
      return { turns, toolCalls, input: usage.input ?? 0, cacheRead: usage.cacheRead ?? 0, output: usage.output ?? 0 };
    },
  };
}
