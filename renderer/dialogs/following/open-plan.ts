import { api } from '../../lib/api/client.ts';
import { closeDialog } from '../../state/dialogs.ts';
import { showRun } from '../../state/run-actions.ts';

export async function openPlan(project: string, dir: string | undefined): Promise<void> {
  showRun(await api('POST /api/plans', { project, dir }));
  closeDialog();
}
