import { LEDGER } from '../../run/ledger/ledger.ts';
import type { ContextLedger } from '../../run/ledger/types.ts';
import type { MemoryHistory } from '../../run/reader/memory-history.ts';
import type { RunReader } from '../../run/reader/reader.ts';
import { largestFirst, totalOf } from './amounts.ts';
import { FACTS, type ProfileFacts } from './facts.ts';
import { type FilledGroup, groupItems, type Share, wholeShare } from './groups.ts';
import { type Timing, timingOf } from './time.ts';
import type { Amounts, Grouping, Measure, Waste } from './types.ts';
import { findWaste } from './waste.ts';

const profiles = new WeakMap<ContextLedger, Profile>();

/** Reads the log in steps, between which the process serves others. */
export async function profileOf(run: RunReader): Promise<Profile> {
  await run.folds.prepare(LEDGER, FACTS);
  const ledger = run.folds.read(LEDGER);
  const profile = profiles.get(ledger) ?? new Profile(run, ledger, run.folds.read(FACTS));
  profiles.set(ledger, profile);
  return profile;
}

/** Of the turns that the ledger has read, with no wait for the rest. */
export async function profileSoFar(run: RunReader): Promise<Profile> {
  const digest = run.digest();
  // Given the run's cost, the ledger would make an item of all that it has not read.
  const ledger = (await run.folds.reach(LEDGER, 0)).read({ ...digest, cost: { ...digest.cost, usd: null } });
  const facts = await run.folds.reach(FACTS, digest.lastSeq - run.folds.unseen(LEDGER));
  return new Profile(run, ledger, facts.read(), ledger.calls.at(-1)?.turn ?? 0);
}

/** Where one run's money and time went. Each grouping is worked out when first asked for. */
export class Profile {
  readonly total: Amounts;
  readonly measure: Measure;
  /** Every item, largest first, as is the waste. */
  readonly shares: Share[];
  readonly workspace: string;
  readonly memory: MemoryHistory;
  readonly waste: Waste[];
  readonly timing: Timing;
  private readonly groupings = new Map<Grouping, FilledGroup[]>();

  constructor(
    run: RunReader,
    readonly ledger: ContextLedger,
    readonly facts: ProfileFacts,
    /** Set where it is of the run's first turns only. */
    readonly turnsRead?: number,
  ) {
    const { cost, workspace } = run.digest();
    // A total that a client states for the whole run says nothing of its parts.
    this.measure = ledger.items.some(({ origin, usd }) => usd && origin !== 'charge') ? 'usd' : 'carried';
    this.shares = ledger.items.map(wholeShare).sort(largestFirst(this.measure));
    this.total = totalOf(this.shares);
    if (turnsRead === undefined) this.total.usd = cost.usd;
    this.workspace = workspace;
    this.memory = run.memory;
    this.waste = findWaste(ledger, facts, this.measure);
    this.timing = timingOf(facts.clock, run.views);
  }

  groups(by: Grouping): FilledGroup[] {
    const groups = this.groupings.get(by) ?? groupItems(this, by);
    this.groupings.set(by, groups);
    return groups;
  }
}
