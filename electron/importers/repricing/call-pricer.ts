import { worded } from '../../../shared/base/messages.ts';
import { describeMiss, lossOf } from '../../../shared/cost/cache/explain.ts';
import { priceCall } from '../../../shared/cost/price-call.ts';
import { inCacheOrder } from '../../../shared/cost/request/order.ts';
import { priceUnder } from '../../../shared/cost/terms.ts';
import type { CacheMiss, CallCost, Price } from '../../../shared/events/cost.ts';
import type { RunEvent, RunSetup } from '../../../shared/events/events.ts';
import type { MeasuredSegment } from '../../../shared/events/request.ts';
import type { LogReader } from '../../../shared/run/reader/reader.ts';
import type { Repriced } from '../../store/event-log.ts';
import { costOf, costOfTotals } from '../writer/calls.ts';
import type { PriceBook } from '../writer/models.ts';

type Answer = RunEvent<'model_reply' | 'model_error'>;

/**
 * Takes a run's events in order, and says where today's prices give another cost than the one shown. A price that our
 * own run froze is kept. So is a recorded one where none is known today, except in a session, which has no other source
 * of prices than this data folder.
 */
export class CallPricer {
  private request?: RunEvent<'model_request'>;
  private miss?: { request: number; miss: CacheMiss };

  constructor(
    private readonly log: LogReader,
    private setup: RunSetup,
    private readonly prices: PriceBook,
    private readonly isSession = false,
  ) {}

  take(event: RunEvent): Repriced | null {
    if (event.type === 'run_forked') this.setup = event.setup;
    if (event.type === 'run_resumed') this.setup = { ...this.setup, ...event.endpoint };
    if (event.type === 'model_request') this.request = event;
    if (event.type === 'model_reply' || event.type === 'model_error') return this.answer(event);
    if (event.type === 'run_totals') {
      const { usage, cost: shown, time } = event;
      const price = this.priceOf(this.setup, time);
      const cost = costOfTotals(usage, shown.reported ? shown.usd : null, { ...this.setup, price }, time);
      return isSame(cost, shown) ? null : { cost };
    }
    const isOfMiss = event.type === 'diagnostic' && event.kind === 'cache_miss' && event.about === this.miss?.request;
    return isOfMiss && this.miss ? worded(describeMiss(this.miss.miss)) : null;
  }

  private priceOf({ model, price }: Pick<RunSetup, 'model' | 'price'>, time: number): Price | null {
    if (!this.setup.foreign) return price ?? this.prices.at(model, time).price;
    return this.prices.at(model.baseUrl ? model : model.id, time).price ?? (this.isSession ? null : price);
  }

  private answer(event: Answer): Repriced | null {
    const { setup, prices } = this;
    const shown = event.cost;
    const reply = event.type === 'model_reply' ? event.reply : null;
    const usage = event.type === 'model_reply' ? event.reply.usage : event.failure?.usage;
    if (!shown || !usage || (!setup.foreign && setup.price && !reply?.billing?.otherCalls)) return null;
    const request = this.request?.seq === event.request ? this.request : this.log.get(event.request);
    if (request?.type !== 'model_request') return null;
    const { time } = request;
    const { model } = request.called ?? setup;
    const price = this.priceOf(request.called ?? setup, time);
    const terms = { model: model.id, price, time, priceOf: (name: string) => prices.at(name, time).price };
    const costWith = (segments: readonly MeasuredSegment[]): CallCost => {
      if (!reply || !setup.foreign) return priceCall({ reportedUsd: null, ...reply, usage, ...terms, segments });
      return costOf(reply, { ...terms, segments }, reply.reportedUsd !== null && !shown.reported);
    };
    // A request is slow to read, and changes the amount only where the lifetime of a write was not reported.
    const needsRequest = Boolean(usage.cacheWrite) && usage.cacheWriteLong === null;
    if (!needsRequest && isSame(costWith([]), shown)) return null;
    const segments = inCacheOrder(this.log.segments(event.request), model.protocol);
    const cost = { ...costWith(segments), price: price ?? undefined };
    if (isSame(cost, shown)) return null;
    if (event.type === 'model_error') return { cost };

    const { cache, replaces } = event;
    const repriced: Repriced = { cost };
    if (cache.miss) {
      const call = { model, usage, segments, startedAt: time, providerCacheMiss: null };
      const reusable = cache.miss.tokensLost + (usage.cacheRead ?? 0);
      const miss = { ...cache.miss, usdLost: lossOf(call, reusable, priceUnder(price, reply?.billing).price).usdLost };
      this.miss = { request: event.request, miss };
      Object.assign(repriced, { cache: { ...cache, miss } });
    }
    const earlier = replaces && this.log.get(replaces.seq);
    if (replaces && earlier?.type === 'model_reply') {
      const before = costOf(earlier.reply, { ...terms, segments });
      Object.assign(repriced, { replaces: { ...replaces, cost: before } });
    }
    return repriced;
  }
}

function isSame(a: CallCost, b: CallCost): boolean {
  const figures = ({ usd, complete, parts, extras }: CallCost): string =>
    JSON.stringify([usd, complete, parts && Object.values(parts), extras?.map((extra) => extra.usd)]);
  return figures(a) === figures(b);
}
