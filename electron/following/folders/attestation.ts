import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import { readText } from '../../platform/disk.ts';
import { requireSafeFile } from './find-plans.ts';

/** Beside a named plan, and beside one in the root. Each holds the SHA-256 of the plan's bytes. */
export const ATTESTATIONS = ['.attestation', '.plan-attestation'];

/** The name of the attestation that the plan matches, which any change would break. */
export function attestationOf(project: string, plan: string): string | undefined {
  return ATTESTATIONS.find((name) => {
    const path = join(dirname(plan), name);
    if (!existsSync(path) || !existsSync(plan)) return false;
    for (const file of [path, plan]) requireSafeFile(project, file);
    return attests(path, plan);
  });
}

export function attests(attestation: string, plan: string): boolean {
  const attested = readText(attestation).text.toLowerCase();
  return attested.includes(hash('sha256', readFileSync(plan)));
}

interface Planned {
  workspace: string;
  memoryPaths: { plan: string };
}

export function guardAttestation({ workspace, memoryPaths }: Planned): void {
  const name = attestationOf(workspace, memoryPaths.plan);
  if (!name) return;
  throw new UserError(
    msg`Saving would break this plan’s attestation (${name}).`,
    msg`The agent’s hooks would then stop reciting the plan, until you attest it again.`,
    'attested',
  );
}
