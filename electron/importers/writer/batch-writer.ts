import { setHeir, staysDeleted } from '../../store/sessions/deleted-sessions.ts';
import { addFileOfRun, type FileRecord, saveFileRecord } from '../../store/sessions/source-files.ts';
import type { Store } from '../../store/store.ts';
import type { Delivery } from './delivery.ts';
import { StepWriter } from './step-writer.ts';

/** A file that has been read to its end. */
export interface FinishedFile {
  path: string;
  record: FileRecord;
  /** Documents that were taken as part of it. */
  siblings: string[];
  /** Runs that an older reader made of it, and that are now part of its one run. */
  formerRuns: string[];
}

/** One write transaction of an import. It is plain data, so that it can go to another thread. */
export interface ReadBatch {
  deliveries: Delivery[];
  /** A file's record is saved with its last steps, and never before: a killed import then reads them again. */
  files: FinishedFile[];
  /** Runs that more will follow for, and which show as running meanwhile. Others are let go, unless `follow`. */
  open: string[];
  follow: boolean;
  /** Set while others have the store open, and may be waiting to write. */
  givesWay: boolean;
}

/** The writing half of an import, as the reading half sees it: on the same thread, or on another. */
export type BatchSink = {
  [Name in 'write' | 'finish' | 'abandon']: (
    ...values: Parameters<BatchWriter[Name]>
  ) => ReturnType<BatchWriter[Name]> | Promise<ReturnType<BatchWriter[Name]>>;
};

export class BatchWriter {
  private readonly writer: StepWriter;
  /** Batches that were already on their way must not be written after one that was lost. */
  private fault: unknown;

  constructor(private readonly store: Store) {
    this.writer = new StepWriter(store);
  }

  /** Returns the ids of the runs that changed. */
  write({ deliveries, files, open, follow }: ReadBatch): string[] {
    const { writer } = this;
    const { db } = this.store;
    if (this.fault) throw this.fault;
    try {
      for (const id of open) if (!staysDeleted(db, id)) writer.hold(id);
      const changed = deliveries.length + files.length === 0 ? [] : db.write(() => this.commit(deliveries, files));
      if (!follow) for (const id of writer.held()) if (!open.includes(id)) writer.release(id);
      return changed;
    } catch (error) {
      this.fault = error;
      throw error;
    }
  }

  /** `unchanged` runs were read to their end and gained nothing. A follower that was killed may have left one unended. */
  finish(unchanged: readonly string[]): void {
    for (const id of unchanged) if (this.store.find(id)?.digest().status === 'interrupted') this.writer.release(id);
    this.writer.settle();
  }

  /** Lets go of runs whose logs were not read to the end. */
  abandon(): void {
    this.fault = undefined;
    this.writer.abandon();
  }

  close(): void {
    this.writer.close();
  }

  private commit(deliveries: readonly Delivery[], files: readonly FinishedFile[]): string[] {
    const { db } = this.store;
    const changed = this.writer.write(deliveries);
    for (const { path, record, siblings, formerRuns } of files) {
      saveFileRecord(db, path, record);
      for (const id of record.runs) {
        for (const sibling of siblings) addFileOfRun(db, id, sibling);
        for (const former of formerRuns) setHeir(db, former, id);
      }
    }
    return changed;
  }
}
