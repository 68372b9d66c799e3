import { blameFile, fileVersions } from '../analysis/blame/blame.ts';
import { lineAt, linePresence } from '../analysis/blame/presence.ts';
import { changesOf, fileDetail } from '../analysis/changes/changes.ts';
import { checkCitations, readReports } from '../analysis/citations/check.ts';
import { reportCompaction } from '../analysis/compaction/report.ts';
import { actionText } from '../analysis/compare/actions.ts';
import { compareRuns } from '../analysis/compare/compare.ts';
import { foldsAt, promptFrom, shownRows } from '../analysis/playback/folds.ts';
import { countFacets, filteredCount, filteredRows } from '../analysis/playback/shown-rows.ts';
import { spendingInRun } from '../analysis/recall/spending.ts';
import { scanRun } from '../analysis/search/hits.ts';
import { contextOfTurn, sizesOfRows } from '../run/ledger/ledger.ts';
import { panesAt, planAt } from '../run/projection/panes.ts';
import { eventDetail, memoryAt, recordedRequest } from '../run/projection/queries.ts';
import type { RunReader } from '../run/reader/reader.ts';
import { mergeRoutes } from './merge.ts';
import { profileHandlers } from './profile-handlers.ts';
import type { Handlers } from './routes.ts';

/** The routes that the server and an exported page answer alike, each from its own copy of the run. */
export function commonHandlers(open: (id: string) => RunReader) {
  return {
    'GET /api/runs/:id/citations': ({ id }) =>
      open(id).setup().foreign ? [] : checkCitations(open(id), open(id).digest().lastSeq),
    'GET /api/runs/:id/reports': ({ id }) => readReports(open(id)),
    'GET /api/runs/:id/setup': ({ id }) => open(id).setup(),
    'GET /api/runs/:id/rows': ({ id, from, count }) => shownRows(open(id), open(id).views.rows(from, count)),
    'GET /api/runs/:id/events/:seq': ({ id, seq }) => eventDetail(open(id), seq),
    'GET /api/runs/:id/turns/:turn/request': ({ id, turn, seq }) => recordedRequest(open(id), turn, seq),
    'GET /api/runs/:id/turns/:turn/context': ({ id, turn, seq }) => contextOfTurn(open(id), turn, seq),
    'GET /api/runs/:id/turns/:turn/plan': ({ id, turn }) => planAt(open(id), turn),
    'GET /api/runs/:id/sizes': ({ id, from, to }) => sizesOfRows(open(id), from, to),
    'GET /api/runs/:id/compactions/:seq': ({ id, seq }) => reportCompaction(open(id), seq),
    'GET /api/runs/:id/memory-versions/:seq': ({ id, seq }) => open(id).memory.diff(seq),
    'GET /api/runs/:id/recalls/:seq': ({ id, seq }) => spendingInRun(open(id), seq),
    'GET /api/runs/:id/changes': ({ id }) => changesOf(open(id)),
    'GET /api/runs/:id/changes/file': ({ id, path }) => fileDetail(open(id), path),
    'GET /api/runs/:id/facets': ({ id }) => countFacets(open(id)),
    'GET /api/runs/:id/filtered-rows': ({ id, from, count, ...shape }) => filteredRows(open(id), shape, from, count),
    'GET /api/runs/:id/filtered-count': ({ id, before, ...shape }) => filteredCount(open(id), shape, before),
    'GET /api/runs/:id/folds/:seq': ({ id, seq }) => foldsAt(open(id), seq),
    'GET /api/runs/:id/prompt': ({ id, row, side }) => promptFrom(open(id), row, side),
    'GET /api/runs/:id/panes': ({ id, turn, ...picked }) => panesAt(open(id), turn, picked),
    'GET /api/runs/:id/memory/:file/text': ({ id, file, seq }) => ({ text: open(id).memory.textAt(file, seq) }),
    'GET /api/runs/:id/memory/:file/versions': ({ id, file }) => fileVersions(open(id), file),
    'GET /api/runs/:id/memory/:file/blame': ({ id, file, ...at }) => blameFile(open(id), file, at),
    'GET /api/runs/:id/memory/:file/presence': ({ id, file, seq, line, turn }) =>
      linePresence(open(id), lineAt(open(id), file, seq, line), turn),
    'GET /api/runs/:id/comparison/:other': ({ id, other }) => compareRuns(open(id), open(other)),
    'GET /api/runs/:id/actions/:seq': ({ id, seq }) => ({ text: actionText(open(id), seq) }),
  } satisfies Partial<Handlers>;
}

/** All that reads a run with no server, which has quicker or fresher answers of its own to the last of these. */
export function readingHandlers(open: (id: string) => RunReader) {
  return mergeRoutes(commonHandlers(open), profileHandlers(open), {
    'GET /api/runs/:id': ({ id }) => open(id).summary(),
    'GET /api/runs/:id/turns': ({ id, from, count }) =>
      open(id).views.turns(from, count === undefined ? undefined : from + count - 1),
    'GET /api/runs/:id/memory': ({ id, turn, ends }) => memoryAt(open(id), turn, ends),
    'GET /api/search': ({ run = '', ...request }) => scanRun(open(run), request),
  } satisfies Partial<Handlers>);
}
