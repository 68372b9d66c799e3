import type { ImportResult } from '../../shared/run/import-result.ts';
import type { RunSummary } from '../../shared/run/views.ts';
import type { Store } from '../store/store.ts';
import type { ImportParts, ReadOptions } from './import-pass.ts';
import { runImport } from './run-import.ts';
import { BatchWriter } from './writer/batch-writer.ts';

/** Reads and writes on the calling thread, which it blocks. The window and the command use `importPaths` instead. */
export class Importer {
  private readonly parts: ImportParts & { sink: BatchWriter };

  constructor(store: Store) {
    this.parts = { store, sink: new BatchWriter(store), readers: new Map() };
  }

  read(paths: readonly string[], options: ReadOptions = {}): Promise<ImportResult<RunSummary>> {
    return this.take(paths, { ...options, summaries: true }) as Promise<ImportResult<RunSummary>>;
  }

  /** The same without the runs' problems, which take a reading of each run to find. */
  take(paths: readonly string[], options: ReadOptions = {}): Promise<ImportResult> {
    return runImport(this.parts, paths, options);
  }

  /** Ends every followed run as its last steps say. */
  close(): void {
    this.parts.readers.clear();
    this.parts.sink.close();
  }
}
