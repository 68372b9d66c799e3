import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CountTokens } from '../../../shared/base/text/tokenizer.ts';
import { priceCall } from '../../../shared/cost/price-call.ts';
import { RequestMeter } from '../../../shared/cost/request/request-meter.ts';
import type { ContextItem, ModelReply } from '../../../shared/events/conversation.ts';
import type { OptionalField } from '../../../shared/events/models.ts';
import type { MeasuredSegment } from '../../../shared/events/request.ts';
import { addKnown } from '../../../shared/events/usage.ts';
import { schemaOf } from '../../agent/toolbox.ts';
import { say, WORDING } from '../../agent/wording.ts';
import { connectModel, type Host } from '../../host/host.ts';
import { findKey } from '../../providers/catalog.ts';
import { listModels } from '../../providers/client/list-models.ts';
import { findHeaders } from '../../providers/header-sources.ts';
import { type Model, ModelError } from '../../providers/model.ts';
import type { ResolvedTarget } from '../../settings/target.ts';
import { TOOLS } from '../../tools/catalog/core-tools.ts';

const LIST_TIMEOUT_MS = 15_000;
const OUTPUT_TOKENS = 64;
const ATTEMPTS = 2;
const LONGEST_WAIT_MS = 5000;
const SOURCE = { seq: 1, turn: 1 };

export interface Exchange {
  segments: MeasuredSegment[];
  reply: ModelReply;
}

export interface ProbeOptions {
  withPlan?: boolean;
  /** Pads the system prompt to about this many tokens, with the same text each time. */
  paddingTokens?: number;
}

/** Small real calls, built as a run would build them. */
export class Probe {
  usd: number | null = null;
  /** The server's list of models, once the endpoint check has asked for it. */
  listed: string[] | null = null;
  /** Optional fields that the server has refused, which a run would drop too. */
  readonly refused: OptionalField[] = [];
  // Makes the prefix new to the server, so that a hit can only come from this probe.
  private readonly nonce = randomUUID();
  private outputCap: number | undefined = OUTPUT_TOKENS;
  private model: Model | null = null;
  private greeting: Promise<Exchange> | null = null;

  constructor(
    private readonly host: Host,
    readonly target: ResolvedTarget,
    private readonly countTokens: CountTokens,
  ) {}

  async listModels(): Promise<void> {
    const { model } = this.target;
    const key = findKey(model, this.host.env, this.host.keys);
    const headers = findHeaders(model, this.host.env, this.host.keys);
    this.listed = await listModels(model, key, AbortSignal.timeout(LIST_TIMEOUT_MS), headers).catch(
      (error: unknown) => {
        // Some gateways serve no list, or guard it apart; a call decides instead.
        if (error instanceof ModelError || (error as Error).name === 'TimeoutError') return null;
        throw error;
      },
    );
  }

  /** The smallest call, made once. */
  greet(): Promise<Exchange> {
    this.greeting ??= this.ask({}).catch((error: unknown) => {
      if (!(error instanceof ModelError) || !/max_tokens/.test(error.failure.message)) throw error;
      // The cap is the probe's own, so the server is tried with what a run would send.
      this.outputCap = this.target.settings.model_options.max_output_tokens;
      this.model = null;
      return this.ask({});
    });
    return this.greeting;
  }

  async ask({ withPlan = false, paddingTokens = 0 }: ProbeOptions): Promise<Exchange> {
    const { settings, model: spec, price } = this.target;
    const model_options = { ...settings.model_options, max_output_tokens: this.outputCap };
    this.model ??= connectModel(this.host, { model: spec, settings: { ...settings, model_options } }, this.countTokens);

    const items: ContextItem[] = [{ kind: 'user', text: 'This is a connection test. Reply with: ok', source: SOURCE }];
    const plan = say(WORDING, 'recitation', { plan: '## Goal\nReply with: ok' });
    if (withPlan) items.push({ kind: 'recitation', text: plan, source: SOURCE });
    const request = this.model.encode({
      system: `Connection test ${this.nonce}.${this.padding(paddingTokens)}`,
      systemRecitation: null,
      tools: TOOLS.slice(0, 1).map(schemaOf),
      items,
      toolChoice: 'auto',
      previousResponseId: null,
      without: this.refused,
    });
    const segments = new RequestMeter(this.countTokens).measure(request.segments);

    for (let attempt = 1; ; attempt++) {
      try {
        const reply = await this.model.send(request, { signal: new AbortController().signal, onDelta: () => {} });
        const { usd } = priceCall({ ...reply, price, time: Date.now(), segments });
        this.usd = addKnown(this.usd, usd);
        return { segments, reply };
      } catch (error) {
        if (error instanceof ModelError && error.failure.refused) {
          this.refused.push(error.failure.refused);
          return this.ask({ withPlan, paddingTokens });
        }
        const wait =
          error instanceof ModelError && error.failure.retryable ? (error.failure.retryAfterMs ?? 300) : null;
        if (wait === null || wait > LONGEST_WAIT_MS || attempt === ATTEMPTS) throw error;
        await sleep(wait);
      }
    }
  }

  private padding(tokens: number): string {
    const line = '\nThis line only makes the prompt long enough to be cached.';
    return line.repeat(Math.ceil(tokens / this.countTokens(line)));
  }
}
