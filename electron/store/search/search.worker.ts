import { workerData } from 'node:worker_threads';
import { answerCalls } from '../../platform/worker-calls.ts';
import { Store } from '../store.ts';
import { Indexer } from './indexer.ts';
import { Searcher } from './searcher.ts';

/** A run is indexed once it has stayed as it is for this long, since an amendment undoes the work. */
const QUIET_MS = 15_000;
const SLICE_MS = 10;
/** Between slices, and longer than the gap between two pages of a search. */
const REST_MS = 30;
const RETRY_MS = 2000;

const store = new Store(workerData.home);
// Waiting for the write lock would hold up a search.
store.db.waitForWritersAtMost(20);
const [searcher, indexer] = [new Searcher(store), new Indexer(store)];
let quietAt = store.revision();
let timer = setTimeout(keepUp, REST_MS);

function keepUp(): void {
  let wait = REST_MS;
  try {
    indexer.survey(quietAt);
    const deadline = performance.now() + SLICE_MS;
    let isBehind = indexer.step();
    while (isBehind && performance.now() < deadline) isBehind = indexer.step();
    if (!isBehind) [quietAt, wait] = [store.revision(), QUIET_MS];
  } catch {
    // Nearly always another writer. A search needs no index, and reports any other fault itself.
    wait = RETRY_MS;
  }
  timer = setTimeout(keepUp, wait);
}

const search: Searcher['search'] = (request) => {
  try {
    return searcher.search(request);
  } finally {
    timer.refresh();
  }
};

answerCalls({ search }, () => {
  clearTimeout(timer);
  store.close();
});
