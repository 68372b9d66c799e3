import { z } from 'zod';
import type { CheckedReport, ReportText } from '../analysis/citations/types.ts';
import type { Problem } from '../base/errors.ts';
import type { Merge } from '../base/text/merge.ts';
import { none, route, run } from './fields.ts';

export const problemsRoutes = {
  /** Each report that cites a finding. */
  'GET /api/runs/:id/citations': route(run).returns<CheckedReport[]>(),
  'GET /api/runs/:id/reports': route(run).returns<ReportText[]>(),
  /** Why an interrupted run could no longer be recorded, where this process drove it. */
  'GET /api/runs/:id/fault': route(run).returns<Problem | null>(),
  'GET /api/known-errors': route(none).returns<{ path: string; text: string }>(),
  /** Merges the change from `base` to `text` into errors.md as it is now. */
  'PUT /api/known-errors': route(z.object({ base: z.string(), text: z.string() })).returns<Merge>(),
};
