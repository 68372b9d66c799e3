import { messagesOf, saidOf, worded } from '../../base/messages.ts';
import { gapsOf, withGaps } from '../../cost/gaps.ts';
import type { Bill, EventType, RunEvent, RunSetup } from '../../events/events.ts';
import type { IgnoredBy } from '../../events/handlers.ts';
import { PLANNING_FOLDER } from '../../events/sources.ts';
import { addKnown, addTokens, NO_TOKENS, TOKEN_KINDS } from '../../events/usage.ts';
import { approvalAfter } from '../approval.ts';
import { trackNotes } from '../notes/tracking.ts';
import { forkedFrom } from '../parents.ts';
import type { RunDigest } from '../views.ts';
import { billBeyond, billedUsage, isUnreported, lacksOutput, putStatedCost, takeStatedCost } from './bill.ts';
import { missingAfter } from './missing-calls.ts';

const NOTHING_BILLED = {
  usage: NO_TOKENS,
  incompleteUsage: [],
  cost: { usd: null, complete: true },
  incompleteCost: undefined,
  pricedUsd: undefined,
  missingCalls: undefined,
  inexactCalls: undefined,
  inexactOutputs: undefined,
  cacheSavedUsd: null,
  recitationUsd: null,
  lostToMissesUsd: null,
} satisfies Partial<RunDigest>;

const ENDS_A_WAIT: EventType[] = ['model_request', 'paused', 'run_ended', 'run_resumed', 'run_forked'];

export function startDigest(id: string, { setup, time }: RunEvent<'run_started'>): RunDigest {
  return {
    id,
    title: null,
    imported: null,
    parent: setup.foreign?.parent ? { id: setup.foreign.parent, turn: 0, usd: null } : null,
    ...beginning(setup, time),
    updatedAt: time,
    turns: 0,
    toolCalls: 0,
    recitations: 0,
    budget: { maxTurns: setup.settings.max_turns, maxCostUsd: setup.settings.max_cost_usd ?? null },
    plan: null,
    ...(setup.foreign && { withoutMemory: true }),
    ...(setup.foreign?.notRecorded.includes('side') && { withoutSideCalls: true }),
    ...(setup.foreign?.branch && { branch: setup.foreign.branch }),
    diagnosticCount: 0,
    rowCount: 0,
    lastSeq: 0,
  };
}

/** What a fork has afresh, just as a new run does. */
function beginning({ goal, model, workspace, memoryDir, foreign }: RunSetup, startedAt: number) {
  const simulated = model.provider === 'offline';
  const described = {
    source: foreign?.source ?? 'throughline',
    goal,
    model: model.name,
    simulated,
    workspace,
    memoryDir,
    startedAt,
  };
  return { ...described, status: 'running', ending: null, ...NOTHING_BILLED } as const;
}

/** Changes `run` itself, since copying it for every event would slow an import. Its nested values are never changed. */
export function advanceDigest(run: RunDigest, event: RunEvent): void {
  takeStatedCost(run);
  Object.assign(run, changes(run, event));
  const missingCalls = missingAfter(run, event);
  if (missingCalls !== run.missingCalls) run.missingCalls = missingCalls;
  putStatedCost(run);
  trackNotes(run, event);
  if (run.approval || event.type === 'approval_requested') run.approval = approvalAfter(event, run.approval);
  if (run.help && ['user_message', 'unpaused', 'run_ended', 'run_forked'].includes(event.type)) {
    delete run.help;
    delete run.said;
  }
  if (run.pause && run.status !== 'paused') delete run.pause;
  trackRetry(run, event);
  run.updatedAt = event.time;
  run.lastSeq = event.seq;
}

function trackRetry(run: RunDigest, event: RunEvent): void {
  if (event.type === 'model_error' && event.failure && event.retryInMs && run.source === 'throughline') {
    const { message } = messagesOf(event.failure);
    run.retry = worded({ message, attempt: event.attempt + 1, at: event.time + event.retryInMs });
  } else if (run.retry && ENDS_A_WAIT.includes(event.type)) delete run.retry;
}

/** The tokens and cost that an event adds to the bill, if any. */
export function billOf(event: RunEvent): Bill | null {
  if (event.type === 'model_reply') {
    const bill = { usage: billedUsage(event.reply), cost: event.cost };
    return event.replaces ? billBeyond(bill, event.replaces) : bill;
  }
  if (event.type !== 'model_error' || !event.failure?.usage || !event.cost) return null;
  return { usage: event.failure.usage, cost: event.cost };
}

function changes(run: RunDigest, event: RunEvent): Partial<RunDigest> {
  switch (event.type) {
    case 'run_forked': {
      const parent = { id: event.from, turn: event.turn, usd: addKnown(run.parent?.usd ?? null, run.cost.usd) };
      return {
        ...beginning(event.setup, event.time),
        budget: event.budget,
        parent,
        otherModels: undefined,
        withoutMemory: undefined,
      };
    }
    case 'run_resumed':
      return { status: 'running', budget: event.budget, ending: null };
    case 'run_ended': {
      const { status, reason, message, fix } = event;
      return { status, ending: { status, reason, message, fix, ...saidOf(event) } };
    }
    case 'paused': {
      const hits = event.hits ?? run.pause?.hits;
      return { status: 'paused', pause: { agents: (run.pause?.agents ?? 0) + 1, ...(hits && { hits }) } };
    }
    case 'unpaused':
      // The log has each subagent's events together, so one may go on after another was held.
      return run.pause && run.pause.agents > 1
        ? { pause: { ...run.pause, agents: run.pause.agents - 1 } }
        : { status: 'running' };
    case 'memory_version':
      if (run.source === PLANNING_FOLDER) return { turns: event.turn, withoutMemory: false };
      return run.withoutMemory ? { withoutMemory: false } : {};
    case 'recitation':
      return { recitations: run.recitations + 1 };
    case 'tool_call': {
      const isShared = event.turn === run.lastLoggedTurn || event.turn <= (forkedFrom(run)?.turn ?? -1);
      if (!isShared || run.parent?.toolCalls === undefined) return { toolCalls: run.toolCalls + 1 };
      return { toolCalls: run.toolCalls + 1, parent: { ...run.parent, toolCalls: run.parent.toolCalls + 1 } };
    }
    case 'diagnostic':
      return {
        diagnosticCount: run.diagnosticCount + 1,
        ...(event.kind === 'help_wanted' && worded({ help: messagesOf(event).message })),
      };
    case 'model_request':
      // In a foreign log, only an answered call is a turn.
      if (run.source !== 'throughline' && event.purpose === 'retry') return {};
      if (!event.called || event.called.model.name === run.model) return { turns: event.turn };
      return { turns: event.turn, otherModels: withCallTo(event.called.model.name, run.otherModels) };
    case 'run_totals': {
      const { usage, cost } = event;
      return billed({ ...run, ...NOTHING_BILLED }, { usage, cost });
    }
    case 'stated_totals':
      return { stated: { usage: addTokens(NO_TOKENS, event.usage), usd: event.usd } };
    case 'model_reply': {
      if (event.inherited) {
        const { turn = 0, usd = null, toolCalls = 0 } = run.parent ?? {};
        const parent = { id: event.inherited, turn: turn + 1, usd: addKnown(usd, event.cost.usd), toolCalls };
        return run.source === 'proxy' ? { parent, lastLoggedTurn: event.turn } : { parent };
      }
      if (event.replaces) return billed(withoutDoubt(run, event.replaces), billOf(event));
      const { verdict, miss } = event.cache;
      const lost = verdict === 'miss' ? (miss?.usdLost ?? null) : null;
      return Object.assign(billed(run, billOf(event)), { lostToMissesUsd: addKnown(run.lostToMissesUsd, lost) });
    }
    case 'model_error': {
      const totals = { cost: run.cost, ...billed(run, billOf(event)) };
      if (!isUnreported(event)) return totals;
      return {
        ...totals,
        cost: { ...totals.cost, complete: false },
        incompleteCost: withGaps(totals.incompleteCost ?? run.incompleteCost, [{ kind: 'count', name: '' }]),
        inexactCalls: (run.inexactCalls ?? 0) + 1,
      };
    }
    default:
      event satisfies IgnoredBy<'digest'>;
      return {};
  }
}

function withCallTo(name: string, models: RunDigest['otherModels'] = []): RunDigest['otherModels'] {
  const calls = (models.find((model) => model.name === name)?.calls ?? 0) + 1;
  return [...models.filter((model) => model.name !== name), { name, calls }].sort((a, b) => b.calls - a.calls);
}

/** Takes back the doubt that a replaced reply cast on the total. */
function withoutDoubt(run: RunDigest, replaced: Bill): RunDigest {
  const left = (run.inexactCalls ?? 0) - Number(!replaced.cost.complete);
  const inexactOutputs = (run.inexactOutputs ?? 0) - Number(lacksOutput(replaced)) || undefined;
  const cost = { ...run.cost, complete: left === 0 };
  const incompleteCost = cost.complete ? undefined : run.incompleteCost;
  return { ...run, inexactCalls: left || undefined, inexactOutputs, cost, incompleteCost };
}

function billed(run: RunDigest, bill: Bill | null): Partial<RunDigest> {
  if (!bill) return {};
  const { usage, cost } = bill;
  const inexactOutputs = lacksOutput(bill) ? (run.inexactOutputs ?? 0) + 1 : run.inexactOutputs;
  return {
    usage: addTokens(run.usage, usage),
    incompleteUsage: TOKEN_KINDS.filter((kind) =>
      kind === 'output' ? inexactOutputs : usage[kind] === null || run.incompleteUsage.includes(kind),
    ),
    inexactOutputs,
    cost: { usd: addKnown(run.cost.usd, cost.usd), complete: run.cost.complete && cost.complete },
    incompleteCost: cost.complete ? run.incompleteCost : withGaps(run.incompleteCost, gapsOf(cost, usage)),
    inexactCalls: cost.complete ? run.inexactCalls : (run.inexactCalls ?? 0) + 1,
    cacheSavedUsd: addKnown(run.cacheSavedUsd, cost.cacheSavedUsd),
    recitationUsd: addKnown(run.recitationUsd, cost.recitationUsd),
  };
}
