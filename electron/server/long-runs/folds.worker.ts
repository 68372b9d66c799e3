import { workerData } from 'node:worker_threads';
import { answerCalls } from '../../platform/worker-calls.ts';
import { Store } from '../../store/store.ts';
import { RunFolds } from './run-folds.ts';

const store = new Store(workerData.home, { unseen: true });
// Waiting long for the write lock would hold up a request.
store.db.waitForWritersAtMost(500);
answerCalls(new RunFolds(store, workerData.leastEvents), () => store.close());
